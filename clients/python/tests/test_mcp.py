"""`selectord mcp`, through the official MCP client."""

import asyncio
import os
from concurrent.futures import ThreadPoolExecutor

from mcp import Client, StdioServerParameters

from servers import BINARY, CLIENTS


async def session(data_dir):
    arguments = ["mcp", f"--data-dir={data_dir}", "--idle-exit=2"]
    server = StdioServerParameters(command=BINARY, args=arguments, cwd=CLIENTS / "testing/pages", env=dict(os.environ))
    async with Client(server) as client:

        async def call(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error, result.content
            return result.structured_content

        assert {tool.name for tool in (await client.list_tools()).tools} == {"resolve", "read", "pin", "report"}
        read = await call("read", file="verbs.html")
        assert "Email" in [control.get("label") for control in read["controls"]]
        page = {"digestId": read["digestId"]}

        found = await call("resolve", description="Email field", action="ACTION_FILL", **page)
        assert [match["selector"] for match in found["matches"]] == ["#email"]
        twins = await call("resolve", description="Delete button", **page)
        assert (twins["outcome"], len(twins["candidates"])) == ("OUTCOME_AMBIGUOUS", 2)

        await call("pin", description="the usual", selector="#country", **page)
        assert (await call("resolve", description="the usual", **page))["matches"][0]["selector"] == "#country"
        await call("report", entryId=found["entryId"], verdict="VERDICT_WRONG")
        banned = await call("resolve", description="Email field", action="ACTION_FILL", **page)
        assert banned["outcome"] != "OUTCOME_FOUND"
        assert (await client.call_tool("resolve", {"description": "Save", "file": "absent.html"})).is_error


def test_an_agents_session(tmp_path):
    # Playwright's blocking API keeps an event loop on the main thread.
    with ThreadPoolExecutor() as pool:
        pool.submit(asyncio.run, session(tmp_path)).result()
