"""What an application's code shares by name and not by call: routes, tables, templates, settings, messages.

Each linked file is *scanned* with the frameworks' rules, which gives its *findings*. Those are kept until a
file that the scan read changes. All findings are then *joined* into nodes and edges, by one matcher a kind.
"""
