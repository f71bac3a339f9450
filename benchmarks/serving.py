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

from printing import print_table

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
    if statuses.keys() != set(expected):
        raise SystemExit(f"The statuses should have been {expected}.")
    refused = f"{statuses[503]} of {count}, after {1000 * waits[503]:.0f} ms" if 503 in statuses else "none"
    return clients, most, rate, f"{1000 * waits[200]:,.0f} ms", refused


command = [sys.executable, "-m", "lexkit", "serve", sys.argv[1], "--port", "0"]
with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
    try:
        port = next(int(found[1]) for line in server.stderr if (found := re.search(r"127.0.0.1:(\d+)", line)))
        ask(queries[0])
        rows = [load(1, 40), load(16, 160), load(200, 200, expected=(200, 503)), load(16, 80, most=100)]
    finally:
        server.terminate()
print_table(
    [
        "Clients at once",
        "`max`",
        "Lookups a second",
        "Ratio to one client",
        "Median wait",
        "Refused with 503",
    ],
    (
        [clients, most, f"{rate:.1f}", f"{rate / rows[0][2]:.1f}", *rest]
        for clients, most, rate, *rest in rows
    ),
)
