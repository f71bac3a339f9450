"""Load a server with 16 clients, and then past its queue: python benchmarks/serving.py runs/en

The baseline is one client. The clients share the server's cores.
"""

import http.client
import json
import re
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from urllib.parse import urlencode

saved = json.loads(Path(sys.argv[1], "queries.json").read_bytes())
queries = [query for name, query in zip(saved["test_set"], saved["query"], strict=True) if name == "dev"]


def ask(query, most=10):
    start, connection = time.perf_counter(), http.client.HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/words?" + urlencode({"ml": query, "max": most}))
    response = connection.getresponse()
    response.read()
    connection.close()
    return response.status, time.perf_counter() - start


def load(clients, count, most=10, expected=(200,)):
    start = time.perf_counter()
    with ThreadPoolExecutor(clients) as pool:
        replies = list(pool.map(ask, (queries * count)[:count], [most] * count))
    statuses = Counter(status for status, _ in replies)
    rate = statuses[200] / (time.perf_counter() - start)
    waits = {status: median(wait for own, wait in replies if own == status) for status in statuses}
    shown = ", ".join(
        f"{statuses[status]} times {status} (median {1000 * waits[status]:.0f} ms)" for status in statuses
    )
    print(f"{clients} at once, max={most}: {rate:.1f} lookups a second; {shown}")
    if statuses.keys() != set(expected):
        raise SystemExit(f"The statuses should have been {expected}.")
    return rate


command = [sys.executable, "-m", "lexkit", "serve", sys.argv[1], "--port", "0"]
with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
    try:
        port = next(int(found[1]) for line in server.stderr if (found := re.search(r"127.0.0.1:(\d+)", line)))
        ask(queries[0])
        alone, together = load(1, 40), load(16, 320)
        load(200, 200, expected=(200, 503))
        load(16, 160, most=100)
        print(f"16 clients get {together / alone:.1f} times the rate of one.")
    finally:
        server.terminate()
