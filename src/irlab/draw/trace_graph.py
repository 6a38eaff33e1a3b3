"""The pointers that lay in memory when a run ended, as a graph of objects."""

import graphviz

from irlab.draw.figure import Figure, caption, note, stack
from irlab.draw.graph import graph_figure, label
from irlab.errors import abridged, plural
from irlab.machine.trace import MemoryObject, Trace

_MOST_POINTERS = 24


def pointer_graph(trace: Trace) -> Figure:
    links = trace.links[:_MOST_POINTERS]
    if not links:
        return note("No object holds a pointer to another.")
    graph = graphviz.Digraph()
    dead = {link.target for link in links if link.dangling}
    nodes: dict[MemoryObject, str] = {}
    for target in dict.fromkeys(end for link in links for end in (link.holder, link.target)):
        nodes[target] = str(len(nodes))
        about = f"{target.kind}, {target.size} B" + (", dead" if target in dead else "")
        marks = {"class": "il-bad"} if target in dead else {}
        graph.node(nodes[target], label(abridged(target.name, 24), about), **marks)
    told = []
    for link in links:
        marks = {"class": "il-bad", "style": "dashed"} if link.dangling else {}
        ends = f" at {link.offset}" + (f", to {link.target_offset:+}" if link.target_offset else "")
        graph.edge(nodes[link.holder], nodes[link.target], ends, **marks)
        told.append(
            f"{link.holder.name} + {link.offset} points to {link.target.name} + "
            f"{link.target_offset}{', which is dead' if link.dangling else ''}"
        )
    figure = graph_figure(graph, "\n".join(told))
    if len(trace.links) > len(links):
        return stack(
            [figure, caption(f"Only the first {plural(len(links), 'pointer')} are drawn.")]
        )
    return figure
