"""Dead code: what no entry point reaches, told apart from what only seems unused."""
