"""Hosting platforms run each file in some folders, and any function that their settings name."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a hosting platform",
    entry_points=(
        EntryPoint(files="/api/ /functions/ netlify/functions/ netlify/edge-functions/"),
        EntryPoint(files="supabase/functions/*/index.*"),
        EntryPoint(
            names="handler Handler lambda_handler lambdaHandler",
            visible=True,
            perhaps="named as the handlers that hosting platforms call are",
        ),
    ),
)
