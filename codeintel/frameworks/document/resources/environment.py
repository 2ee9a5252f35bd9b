"""The files that list an application's environment variables."""

from codeintel.resources.keys.documents import variables
from codeintel.resources.rules import Description, Files

DESCRIPTION = Description(
    (Files(".env*.* env*.example env*.sample env*.template env*.dist *.env", variables),)
)
