import json
import re
import socket
import subprocess
import sys
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from datamuse import Datamuse
from fastapi.testclient import TestClient

from lexkit import Language
from lexkit_model.server import _queue, create_app

RUN = Path(__file__).parents[2] / "format-1" / "fused"


@pytest.fixture
def get(address):
    return lambda route, **given: requests.get(address + route, given)


def test_a_published_datamuse_client_gets_answers(address):
    client = Datamuse()
    client.api_root = address
    words = client.words(ml="a way for cars", max=3)
    assert words[0].keys() == {"word", "score", "tags"} and words[0]["word"] == "road"
    assert words[0]["score"] > words[1]["score"] >= words[2]["score"] > 0
    assert [word["word"] for word in client.words(ml="a way for cars", sp="c?t")] == ["cat"]
    assert [word["word"] for word in client.words(sp="*a*", max=2)] == ["road", "cat"]  # by frequency
    assert client.words(ml="夜空的亮带", v="zh", max=1)[0]["word"] == "银河"
    assert [word["word"] for word in client.words(sp="Hiway")] == ["highway"]
    assert client.words() == []


def test_metadata_has_datamuses_shape(get):
    (word,) = get("/words", ml="to steer", sp="drive", md="dpf").json()
    assert word["defs"] == ["v\tto steer a car", "n\ta trip in a car"]
    assert word["tags"] == ["v", "n", "f:10.000000"]


def test_answers_to_ml_have_tags_unasked(get):
    assert get("/words", ml="to steer", sp="drive").json()[0]["tags"] == ["n", "v"]
    assert get("/words", ml="to steer", sp="drive", md="f").json()[0]["tags"] == ["v", "n", "f:10.000000"]
    assert get("/words", ml="夜空的亮带", v="zh", max=1).json()[0]["tags"] == ["n"]
    assert "tags" not in get("/words", sp="drive").json()[0]


def test_metadata_changes_no_word_or_score(get):
    brief, full = (get("/words", ml="a way for cars", md=flags).json() for flags in ("", "p"))
    assert {word["word"]: word["score"] for word in brief} == pytest.approx(
        {word["word"]: word["score"] for word in full}, abs=1
    )
    assert get("/words", ml="a way for cars", sp="zz*").json() == []


def test_a_word_has_all_its_labels_in_order(get):
    assert get("/words/Highway").json()["labels"]["morphemes"] == ["high", "way"]
    assert get("/words/銀河", v="bilstm-zh").json()["labels"]["categories"] == ["C", "Cb"]
    assert get("/words/a/b").status_code == 404


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"sl": "jirraf"}, "sl is not supported"),
        ({"ml": "x", "md": "s"}, "md=s is not supported"),
        ({"ml": "x", "max": 1001}, "max: "),
        ({"ml": "x" * 1001}, "at most 1000 characters"),
        ({"sp": "*a" * 33}, "at most 64 characters"),
        ({"sp": "b@@k"}, "not supported"),
        ({"ml": "x", "v": "es"}, "v=es is not a run"),
        ({"ml": "?!"}, "empty"),
    ],
)
def test_what_is_not_supported_gets_a_clear_refusal(get, given, message):
    response = get("/words", **given)
    assert response.status_code == 400 and message in response.json()["detail"]


@pytest.mark.mirror
def test_the_pages_examples_describe_words_that_every_english_run_has(get, mirror):
    answers = {
        "a road where cars go very quickly": "highway",
        "someone who studies birds": "ornithologist",
        "a word that reads the same backwards": "palindrome",
    }
    with tarfile.open(mirror / "wordnet.tar.xz") as archive:
        index = next(archive.extractfile(file).read() for file in archive if file.name.endswith("index.noun"))
    assert get("/runs").json()[0]["example_queries"] == list(answers)
    assert all(f"\n{word} n ".encode() in index for word in answers.values())


def test_the_openapi_page_needs_no_other_host(get):
    assert {"/words", "/words/{word}", "/health"} <= get("/openapi.json").json()["paths"].keys()
    assert "https://" not in get("/docs").text


def test_every_parameter_is_described(get):
    routes = [route["get"] for route in get("/openapi.json").json()["paths"].values()]
    parameters = [parameter for route in routes for parameter in route.get("parameters", [])]
    assert [parameter["name"] for parameter in parameters if not parameter.get("description")] == []


def test_a_search_with_no_description_does_as_its_docs_say(get):
    described = get("/openapi.json").json()["paths"]["/search"]["get"]["parameters"][0]["description"]
    assert "With neither, the list is empty" in described and get("/search").json() == []
    assert [answer["word"] for answer in get("/search", pattern="*a*", k=2).json()] == ["road", "cat"]


@pytest.fixture
def search(get):
    return lambda **given: get("/search", v="writer", **given).json()


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"pos": "prep"}, "in"),
        ({"pos": "Prepositions"}, "in"),
        ({"pos": "verb"}, "break cow"),
        ({"pos": "verb,prep"}, "in break cow"),
        ({"pos": "noun", "length": 6}, "beetle numpty"),
        ({"pos": "noun", "length": "5-6"}, "break beetle twerp numpty"),
        ({"pos": "noun", "length": "６ – ８"}, "beetle anthill numpty"),
        ({"pos": "noun", "length": "7+"}, "anthill"),
        ({"label": "sememes=InsectWorm|虫"}, "ant beetle"),
        ({"label": "morphemes=ant", "length": "4+", "q": "a home"}, "anthill"),
    ],
)
def test_filters_take_what_people_type(search, given, words):
    assert [answer["word"] for answer in search(**given)] == words.split()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"pos": "nounsense"}, "'nounsense' is not a part of speech"),
        ({"pos": "verb,nounsense"}, "'nounsense' is not a part of speech"),
        ({"pos": ","}, "is not a part of speech"),
        *(({"length": length}, "such as 6-8") for length in ("0", "-3", "8-6", "six", "6 8", "9" * 60)),
        ({"label": "animals"}, "TABLE=LABEL"),
        ({"label": "lexnames=noun.food"}, "No word of this run has the label"),
        *(({"q": symbols}, "only symbols") for symbols in ("🐱", "❤️ ☀️", "1️⃣", "_")),
    ],
)
def test_a_mistake_in_a_search_is_named(search, given, message):
    assert message in search(**given)["detail"]


@pytest.mark.parametrize("q", ["", "a unit of length"])
def test_an_answer_is_shown_in_the_part_of_speech_that_was_asked_for(search, q):
    shown = {answer["word"]: (answer["pos"], answer["definition"]) for answer in search(q=q, pos="prep")}
    assert shown == {"in": ("prep", "inside of")}


@pytest.mark.parametrize(
    ("word", "label", "q", "definition"),
    [
        ("cow", "lexnames=noun.animal", "an unpleasant person", "an animal that gives milk"),
        ("break", "sememes=rest|休息", "to smash", "a short rest from work"),
        ("break", "lexnames=noun.time", "", "a short rest from work"),
        ("break", "lexnames=verb.contact", "smash in way 7", "to smash in way 7"),
    ],
)
def test_a_word_under_a_label_is_shown_in_the_sense_that_has_it(search, word, label, q, definition):
    (answer,) = search(q=q, pattern=word, label=label)
    assert answer["definition"] == definition


@pytest.mark.parametrize(
    ("word", "q", "usage", "offensive"),
    [
        ("cow", "an animal that gives milk", None, False),
        ("cow", "an unpleasant person", "UK; derogatory", True),
        ("break", "a short rest from work", "informal", False),
        ("numpty", "a fool", None, True),  # its other senses say so
        ("twerp", "a child", None, True),  # its definition says so
    ],
)
def test_an_offensive_sense_is_marked(search, word, q, usage, offensive):
    (answer,) = search(q=q, pattern=word)
    assert (answer["usage"], answer["offensive"]) == (usage, offensive)


def test_the_lookup_command_marks_it_too(cli, runs):
    asked = [
        "lookup",
        runs["writer"],
        "an unpleasant person",
        "--label",
        "lexnames=noun.person",
        "--length",
        "2-4",
    ]
    assert "(offensive; UK; derogatory) an unpleasant" in cli(*asked).stdout
    assert json.loads(cli(*asked, "--json").stdout)[0]["offensive"] is True


@pytest.mark.parametrize(
    ("run", "q", "word"), [("fused", "a pet that purrs", "cat"), ("zh", "夜空的亮带", "银河")]
)
def test_the_only_word_that_passes_keeps_its_reasons(get, run, q, word):
    among_all, (alone,) = (get("/search", v=run, q=q, pattern=pattern).json() for pattern in ("", word))
    scores = [[reason["score"] for reason in answer["reasons"]] for answer in (among_all[0], alone)]
    assert max(scores[1]) > 0 and scores[1] == pytest.approx(scores[0], abs=1e-3)


def test_other_sites_may_call_only_if_they_are_allowed(serving, address):
    def allowed(server, origin):
        reply = requests.get(f"{server}/words?ml=car", headers={"Origin": origin})
        return reply.headers.get("Access-Control-Allow-Origin")

    assert allowed(address, "http://app.invalid") is None
    with serving(origins=["http://App.invalid/"]) as server:
        assert allowed(server, "http://app.invalid") == "http://app.invalid"
        assert allowed(server, "http://other.invalid") is None


def test_an_origin_with_no_scheme_gets_a_message(cli):
    assert "is not an origin" in cli("serve", RUN, "--port", 0, "--allow-origin", "localhost:3000").stderr


@pytest.mark.parametrize("host", ["127.0.0.1", "::1"])
def test_on_loopback_the_application_answers_only_to_its_names(serving, host):
    try:
        socket.create_server((host, 0), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except OSError:
        pytest.skip("this machine has no such address")
    with serving(host=host, hosts=["Words.invalid"]) as server:
        names = [server.removeprefix("http://"), "localhost:80", "words.invalid:443", "other.invalid"]
        replies = [requests.get(f"{server}/health", headers={"Host": name}) for name in names]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 400]
    assert "--allow-host" in replies[-1].json()["detail"]


@pytest.mark.parametrize(("hosts", "status"), [([], 200), (["*"], 200), (["words.invalid"], 400)])
def test_on_the_network_it_answers_to_any_name_unless_some_are_given(hosts, status):
    client = TestClient(create_app(RUN, hosts=hosts))  # Its requests do not arrive on loopback.
    replies = [client.get("/health", headers={"Host": name}) for name in ("words.invalid", "other.invalid")]
    assert [reply.status_code for reply in replies] == [200, status]


def test_past_its_queue_the_server_answers_503_and_recovers(serving, monkeypatch):
    gate, answer = threading.Event(), _queue._answer
    monkeypatch.setattr(_queue, "_answer", lambda *arguments: gate.wait() and answer(*arguments))
    queries = ["a way for cars", "a pet that purrs", "a pet that barks"]
    with serving(queue=3) as address, ThreadPoolExecutor(3) as pool:
        try:
            waiting = [pool.submit(requests.get, f"{address}/words", {"ml": query}) for query in queries]
            assert any(requests.get(f"{address}/health").json()["queued"] == 3 for _ in range(5000))
            refused = requests.get(f"{address}/words?ml=car")
        finally:
            gate.set()
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "1")
        assert [job.result().json()[0]["word"] for job in waiting] == ["road", "cat", "dog"]
        assert requests.get(f"{address}/words?ml=car").ok


def test_the_command_listens_on_loopback_under_its_own_names():
    command = [sys.executable, "-m", "lexkit", "serve", RUN, "--port", "0", "--allow-origin", "*"]
    command += ["--allow-host", "words.invalid"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                found[0] for line in server.stderr if (found := re.search(r"http://127.0.0.1:\d+", line))
            )
            assert requests.get(f"{address}/health").json()["runs"] == ["fused"]
            assert requests.get(f"{address}/health", headers={"Host": "other.invalid"}).status_code == 400
            reply = requests.get(f"{address}/health", headers={"Host": "words.invalid", "Origin": "null"})
            assert reply.ok and reply.headers["Access-Control-Allow-Origin"] == "*"
        finally:
            server.terminate()


def test_a_port_in_use_gets_a_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli("serve", RUN, "--port", taken.getsockname()[1]).stderr


def test_a_repeated_pos_takes_any_and_a_repeated_label_all(search):
    assert search(pos=["verb", "prep", ""]) == search(pos="verb,prep") != search(pos="prep")
    both = search(label=["lexnames=noun.animal", "morphemes=ant"])
    assert [answer["word"] for answer in both] == ["ant"]


@pytest.mark.parametrize(("route", "name"), [("/search", "pattern"), ("/words", "ml"), ("/words/cat", "v")])
def test_no_other_parameter_may_have_two_values(get, route, name):
    assert f"{name} is given twice" in get(route, **{name: ["en", "zh"]}).json()["detail"]
    assert get(route, **{name: ["en", "en"]}).ok


def test_labels_are_named(get):
    named = get("/labels", v="writer", label=["sememes=InsectWorm|虫", "morphemes=ant"]).json()
    assert [label["name"] for label in named] == ["insect worm", "ant"]
    assert "TABLE=LABEL" in get("/labels", label="animals").json()["detail"]


def test_a_request_or_the_server_may_switch_the_second_stage_off(address, serving, runs):
    def ask(server, route, **given):
        return requests.get(server + route, {"v": "english", **given}).json()

    def reranks(server):
        return {run["name"] for run in requests.get(f"{server}/runs").json() if run["reranks"]}

    q = "a red bird"
    both, first = (ask(address, "/search", q=q, **given) for given in ({}, {"rerank": "false"}))
    parts = [{reason["part"] for reason in answers[0]["reasons"]} for answers in (both, first)]
    assert parts[0] - parts[1] == {"everyday", "rerank"} and reranks(address) == {"english", "chinese"}
    with serving([runs["english"]], rerank=False) as server:
        assert ask(server, "/search", q=q) == first and not reranks(server)
        assert ask(server, "/words", ml=q) == ask(address, "/words", ml=q, rerank="false")
        assert ask(server, "/words", ml=q) != ask(address, "/words", ml=q)


def test_the_answers_are_as_the_docs_describe_them(get, search):
    schema = get("/openapi.json").json()
    shapes = schema["components"]["schemas"]

    def said(shape, field):
        return shapes[shape]["properties"][field]["description"]

    sp = schema["paths"]["/words"]["get"]["parameters"][1]["description"]
    assert "similar spellings if it stands alone" in sp and get("/words", sp="hiway").json()
    assert "only that very word beside `ml`" in sp and not get("/words", sp="hiway", ml="road").json()
    (answer,) = search(q="a short rest", pattern="break")
    reasons = {reason["part"]: reason for reason in answer["reasons"]}
    assert "add up to the score" in said("NamedAnswer", "reasons")
    assert sum(reason["score"] for reason in reasons.values()) == pytest.approx(answer["score"])
    assert (
        "the list is empty" in said("NamedAnswer", "reasons") and search(pattern="break")[0]["reasons"] == []
    )
    assert "up to five" in said("AnswerReason", "labels") and len(reasons["sememes"]["labels"]) == 5
    entry = get("/words/cow", v="writer").json()
    assert "an empty list" in said("WordEntry", "labels") and entry["labels"]["sememes"] == []
    assert "`{}` if there are none" in said("WordEntry", "predicted") and entry["predicted"] == {}


def test_a_run_offers_no_example_of_a_kind_that_it_has_not_learnt(get):
    offered = get("/runs").json()[0]["example_queries"]
    assert set(Language.of("en").example_queries) - set(offered) == {
        "the opposite of brave",
        "he unlocked the door with his ___",
    }
