"""The size of a first prompt on each page of a folder, and on pages made to be costly, by a real tokenizer."""

import json
import random
import statistics
import sys
import urllib.request
from pathlib import Path

from servers import Daemon, Model, question

MOST_TOKENS = 3000

folder, server = Path(sys.argv[1]), sys.argv[2].removesuffix("/v1")
prompts, dice = [], random.Random(1)


def ask(route, request):
    with urllib.request.urlopen(f"{server}/{route}", json.dumps(request).encode()) as response:
        return json.load(response)


def first_prompt_tokens(html, description):
    prompts.clear()
    call("resolve", question(description, html=html, namespace=str(dice.random())))
    if not prompts:
        return None
    return len(ask("tokenize", {"content": ask("apply-template", {"messages": prompts[0]})["prompt"]})["tokens"])


def costly(alphabet):
    def text(length):
        return "".join(dice.choices(alphabet, k=length))

    links = (f'<section><h2>{text(300)}</h2><a href="/{text(300)}">{text(300)}</a></section>' for _ in range(200))
    return first_prompt_tokens("".join(links), f"the {text(1900)} one")


model = Model(lambda messages: prompts.append(messages) or [])
call = Daemon("--no-ranker", model.flag, settings="chain.calls_per_minute = 100_000").caller()
pages = (file.read_text(errors="replace") for file in sorted(folder.glob("*.html")))
real = list(filter(None, (first_prompt_tokens(html, "the link that leads to my account") for html in pages)))
made = [costly(alphabet) for alphabet in ("qzxjkvw", "q z x j ", "0123456789", "Q!z9#_", "購入鬱龘", "𠮷🦀🧿")]
print(f"{len(real)} pages: median {statistics.median(real):.0f} tokens, most {max(real)}; costly pages: {made}")
sys.exit(max(real + made) >= MOST_TOKENS)
