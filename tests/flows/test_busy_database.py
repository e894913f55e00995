import asyncio

import httpx
import pytest

from ancut_tcga_flows.busy_database import retrying_when_busy


@pytest.mark.parametrize(("refusals", "status"), [(0, 200), (2, 200), (99, 503)])
def test_a_request_is_replayed_whole_until_the_database_is_free(refusals, status, monkeypatch):
    bodies = []

    async def app(scope, receive, send):
        body = b""
        while (message := await receive())["more_body"]:
            body += message["body"]
        bodies.append(body + message["body"])
        code = 503 if len(bodies) <= refusals else 200
        await send({"type": "http.response.start", "status": code})
        await send({"type": "http.response.body", "body": b"answer"})
        if code == 503:
            raise RuntimeError("database is locked")

    async def ask():
        transport = httpx.ASGITransport(retrying_when_busy(app), raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.post("http://127.0.0.1/api", content=b"question")

    monkeypatch.setattr("ancut_tcga_flows.busy_database._PAUSES", (0, 0, 0))
    answer = asyncio.run(ask())
    assert (answer.status_code, answer.content) == (status, b"answer")
    assert bodies == [b"question"] * min(refusals + 1, 4)
