"""The course's pictures: one style, each drawn on the `Axes` that it is given."""

from sa_course.plots.landscapes import curve, landscape
from sa_course.plots.maps import city_map
from sa_course.plots.runs import trace, traces
from sa_course.plots.style import (
    BLACK,
    BLUE,
    COLOURS,
    FIGURE,
    GREEN,
    GREY,
    HEIGHT,
    ORANGE,
    PURPLE,
    RED,
    SKY,
    WIDTH,
    add_panels,
    label,
    legend,
    panels,
    plain,
)
from sa_course.plots.tours import route, tour
from sa_course.plots.transport import depot_map, flow_map, flows
