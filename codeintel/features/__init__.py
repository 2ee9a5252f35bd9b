"""The answers that users ask for. No feature imports another: `Project` hands one to the next."""
