import pytest

from ai.parsing import Parser, ParserUnavailable, Span
from enrichment.language.pipelines import parse, parser_for


def test_a_sentence_comes_back_with_its_grammar_and_its_names():
    (parsed,) = parse(["The old miller drowned in London."])

    (root,) = (token for token in parsed.tokens if token.dep == "ROOT")
    (subject,) = (token for token in parsed.tokens if token.dep.startswith("nsubj"))
    assert (root.lemma, subject.text, parsed.tokens[subject.head]) == ("drown", "miller", root)
    assert Span(26, 32, "GPE") in parsed.entities


def test_a_parser_that_has_ended_is_started_again():
    parse(["The tide was out."])
    child = parser_for("en")._child
    child.kill()
    child.wait()

    (parsed,) = parse(["The tide came in again."])

    assert parsed.tokens[2].lemma == "come"


def test_parsing_never_downloads(tmp_path):
    with pytest.raises(ParserUnavailable, match="not been downloaded"):
        Parser("en_core_web_md", tmp_path).parse(["The tide was out."])

    assert not list(tmp_path.iterdir())


def test_a_download_counts_its_bytes_and_leaves_only_the_pipeline(tmp_path):
    parser = Parser("de_core_news_sm", tmp_path)

    parser.download()

    done, total = parser.fetched
    assert parser.is_ready()
    assert done == total > 0
    assert [it.name for it in tmp_path.iterdir() if it.is_dir()] == ["spacy-3.8--de_core_news_sm"]


def test_a_folder_that_holds_no_pipeline_is_refused_by_name(tmp_path):
    with pytest.raises(ParserUnavailable, match="holds no spaCy pipeline"):
        Parser(str(tmp_path), tmp_path / "cache").download()
