"""HTTP routes: who declares them, and who requests them or links to them."""
