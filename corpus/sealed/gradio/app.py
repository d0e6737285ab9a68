"""A desk for sorting and answering a hotel's guest reviews. Fixed rules stand in for a model."""

import gradio as gr

REVIEWS = [
    ["R-201", "Marta Lind", "Breakfast", 5],
    ["R-202", "Owen Pryce", "Noise", 2],
    ["R-203", "Sana Iqbal", "Cleanliness", 4],
    ["R-204", "Diego Ferro", "Parking", 3],
]
CHAT = [
    {"role": "user", "content": "What do guests complain about most?"},
    {"role": "assistant", "content": "Street noise on the second floor."},
    {"role": "user", "content": "And what do they praise?"},
    {"role": "assistant", "content": "The breakfast buffet and the friendly staff."},
]


def analyse(review: str, language: str, tone: str) -> tuple[dict[str, float], int, str]:
    if not review.strip():
        raise gr.Error("Paste a review first.", duration=None, print_exception=False)
    scores = {"Negative": 0.71, "Neutral": 0.21, "Positive": 0.08}
    if "loud" not in review:
        scores = {"Positive": 0.84, "Neutral": 0.12, "Negative": 0.04}
    return scores, len(review.split()), f"Thank you for telling us about your stay. ({tone}, {language})"


def answer(question: str, history: list[dict]) -> tuple[str, list[dict]]:
    reply = {"role": "assistant", "content": "No review mentions that yet."}
    return "", [*history, {"role": "user", "content": question}, reply]


def save(signature: str) -> gr.Textbox:
    gr.Info(f"Replies will be signed {signature}.", duration=None)
    return gr.Textbox(value=signature)


with gr.Blocks(title="Review Desk", analytics_enabled=False) as demo:
    gr.Markdown("# Review Desk\nSort and answer the guest reviews of Hotel Alder.")
    with gr.Tab("Analyse"):
        with gr.Row():
            with gr.Column():
                review = gr.Textbox(label="Review", placeholder="Paste what the guest wrote", lines=3)
                language = gr.Dropdown(["English", "German", "Spanish", "Italian", "Dutch"], label="Reply language")
                tone = gr.Radio(["Formal", "Friendly", "Apologetic"], value="Formal", label="Tone")
                with gr.Row():
                    clear = gr.ClearButton(review)
                    run = gr.Button("Analyse review", variant="primary")
            with gr.Column():
                sentiment = gr.Label(label="Sentiment")
                words = gr.Number(label="Word count")
                reply = gr.Textbox(label="Suggested reply", buttons=["copy"])
        gr.Examples(["The room was clean but the street was loud.", "Lovely breakfast, will come again."], review)
        clear.add([sentiment, words, reply])
        run.click(analyse, [review, language, tone], [sentiment, words, reply])
    with gr.Tab("Inbox"):
        gr.Dropdown(
            ["Breakfast", "Noise", "Cleanliness", "Parking", "Spa"],
            value=["Breakfast", "Noise", "Parking"],
            multiselect=True,
            interactive=True,
            label="Topics to watch",
        )
        gr.Dataframe(
            REVIEWS,
            headers=["Id", "Guest", "Topic", "Stars"],
            label="Unanswered",
            interactive=True,
            show_search="search",
        )
        with gr.Row():
            gr.File(label="Import reviews", file_types=[".csv"], interactive=True)
            gr.DateTime("2024-05-01", label="Received since", include_time=False, interactive=True)
    with gr.Tab("Assistant"):
        chat = gr.Chatbot(CHAT, label="Conversation", height=420, editable="user")
        question = gr.Textbox(show_label=False, placeholder="Ask about the reviews", submit_btn=True)
        question.submit(answer, [question, chat], [question, chat])
        chat.like(lambda: gr.Info("Thanks for the feedback."))
    with gr.Tab("Preferences"):
        with gr.Row():
            temperature = gr.Slider(
                0, 2, 0.7, step=0.1, label="Temperature", interactive=True, info="Higher values vary the wording"
            )
            gr.Slider(20, 400, 120, step=10, label="Maximum length", interactive=True)
        gr.CheckboxGroup(["Email", "SMS", "Front desk"], value=["Email"], label="Send alerts to", interactive=True)
        gr.Checkbox(label="Publish replies without approval", interactive=True)
        signature = gr.Textbox("The Alder team", label="Signature")
        with gr.Accordion("Advanced", open=False):
            gr.Number(42, label="Seed", interactive=True)
        with gr.Row():
            gr.Button("Restore defaults").click(lambda: (0.7, "The Alder team"), None, [temperature, signature])
            gr.Button("Save", variant="primary").click(save, signature, signature)

demo.launch(server_name="127.0.0.1", ssr_mode=False, theme=gr.themes.Default(font="sans-serif", font_mono="monospace"))
