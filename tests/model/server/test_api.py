import re
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests
from datamuse import Datamuse

from lexkit_model.server import _queue

RUN = Path(__file__).parents[2] / "format-1" / "fused"


@pytest.fixture
def get(address):
    return lambda route, **given: requests.get(address + route, given)


def test_a_published_datamuse_client_gets_answers(address):
    client = Datamuse()
    client.api_root = address
    words = client.words(ml="a way for cars", max=3)
    assert words[0].keys() == {"word", "score"} and words[0]["word"] == "road"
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


def test_the_openapi_page_needs_no_other_host(get):
    assert {"/words", "/words/{word}", "/health"} <= get("/openapi.json").json()["paths"].keys()
    assert "https://" not in get("/docs").text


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
    command = [sys.executable, "-m", "lexkit", "serve", RUN, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                found[0] for line in server.stderr if (found := re.search(r"http://127.0.0.1:\d+", line))
            )
            assert requests.get(f"{address}/health").json()["runs"] == ["fused"]
            assert requests.get(f"{address}/health", headers={"Host": "other.invalid"}).status_code == 400
        finally:
            server.terminate()


def test_a_port_in_use_gets_a_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in cli("serve", RUN, "--port", taken.getsockname()[1]).stderr
