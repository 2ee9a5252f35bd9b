"""The speed benchmarks, and the page that is made from every result."""
