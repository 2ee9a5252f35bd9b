"""Ruby, and the Ruby in ERB templates."""
