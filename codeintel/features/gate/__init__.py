"""The gate: the lessons' rules and the settings' policy, enforced on a change."""
