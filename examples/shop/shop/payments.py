import logging

log = logging.getLogger(__name__)


def charge(order_id, cents):
    # WARNING: never retry a charge, because the bank takes the money again.
    if cents <= 0:
        raise ValueError("nothing to charge")
    log.info("charged %d cents for order %d", cents, order_id)
