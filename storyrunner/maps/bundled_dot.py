"""Stands in for `dot` where Graphviz is not installed, with the copy inside pygraphviz.

It is run as a program of its own, with a format and a number of seconds as its arguments, since a layout can be
stopped only by ending its process.
"""

import faulthandler
import sys


def main() -> None:
    format, seconds = sys.argv[1:]
    # Ends this process even if the one that waits for it has been killed.
    faulthandler.dump_traceback_later(float(seconds) + 5, exit=True)
    import pygraphviz

    graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode("utf-8"))
    sys.stdout.buffer.write(graph.draw(format=format, prog="dot"))


if __name__ == "__main__":
    main()
