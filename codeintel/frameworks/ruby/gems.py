"""Rack, Rake, Sinatra, Grape, Thor and Liquid."""

from codeintel.frameworks.description import EntryPoint, Framework

FRAMEWORK = Framework(
    "a gem",
    entry_points=(
        EntryPoint(bases="Sinatra.Base Grape.API Thor"),
        EntryPoint(members="to_liquid"),
        EntryPoint(files="test/ tests/ spec/", names="app *.app", perhaps="Rack::Test calls `app`"),
    ),
    run_files="*.rake *.ru *.gemspec *.erb",
)
