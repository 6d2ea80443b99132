"""Another name for `build_diagram`."""

from storyrunner.maps.diagram_builder import build_diagram

survey = build_diagram
