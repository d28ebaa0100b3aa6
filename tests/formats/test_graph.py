import networkx

from spacy_dygie import to_graph, write_docs

from ..toy import annotated, arrest, bank


def triples(graph):
    names = dict(graph.nodes(data="label"))
    return sorted(
        (names[a], label, names[b]) for a, b, label in graph.edges(data="label")
    )


def test_coreferent_mentions_are_one_node(blank):
    graph = to_graph(arrest(blank))
    assert triples(graph) == [
        ("Ann Lee", "PHYS", "Leeds"),
        ("arrested", "Agent", "Police"),
        ("arrested", "Person", "Ann Lee"),
        ("arrested", "Time", "Monday"),
        ("charged", "Crime", "fraud"),
        ("charged", "Person", "Ann Lee"),
    ]
    (ann,) = (node for node in graph.nodes.values() if node["label"] == "Ann Lee")
    assert (ann["type"], ann["mentions"], ann["names"]) == ("PER", 2, "Ann Lee | She")
    assert len(graph) == 7


def test_documents_share_no_node(blank):
    graph = to_graph([arrest(blank), arrest(blank)])
    assert (len(graph), networkx.number_weakly_connected_components(graph)) == (14, 2)


def test_an_event_can_fill_a_role_and_a_repeated_fact_is_one_edge(blank):
    doc = annotated(
        blank,
        "Bo of Acme made it fall; he of Acme did",
        relations=[("Bo", "AT", "Acme"), ("he", "AT", "Acme")],
        clusters=[("Bo", "he")],
        events=[("Cause", "made", ("Effect", "fall")), ("Drop", "fall")],
    )
    graph = to_graph(doc)
    edges = {e["label"]: (graph.nodes[b], e) for _, b, e in graph.edges(data=True)}
    assert (edges["Effect"][0]["kind"], edges["Effect"][0]["type"]) == ("event", "Drop")
    assert (len(graph.edges), edges["AT"][1]["count"]) == (2, 2)


def test_graphml_is_the_same_graph_and_keeps_text_as_text(blank, tmp_path):
    text = "</data><script>&amp; {{x}} a\x00\x0b\ufffe"
    docs = [bank(blank), annotated(blank, text, [(text, "<b>")])]
    write_docs(docs, tmp_path / "out.graphml")
    read = networkx.read_graphml(tmp_path / "out.graphml", force_multigraph=True)
    graph = to_graph(docs)
    assert dict(read.nodes) == dict(graph.nodes) and dict(read.edges) == dict(
        graph.edges
    )
    assert "</data><script>&amp; {{x}} a" in dict(read.nodes(data="label")).values()
    assert len({key for *_, key in read.edges}) == len(read.edges)
