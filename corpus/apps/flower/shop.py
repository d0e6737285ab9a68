"""The background tasks of a made-up shop. Running the module queues a fixed batch and waits for it."""

import os
import uuid

from celery import Celery

app = Celery("shop", broker=os.environ["SHOP_REDIS"], backend=os.environ["SHOP_REDIS"])
app.conf.update(worker_send_task_events=True, broker_connection_retry_on_startup=True)


@app.task(name="shop.send_receipt", queue="mail")
def send_receipt(address: str) -> str:
    return "delivered"


@app.task(name="shop.send_newsletter", queue="mail", rate_limit="100/s")
def send_newsletter(issue: str) -> int:
    return 1840


@app.task(name="shop.charge_card", queue="payments")
def charge_card(order: int, amount: int) -> str:
    if amount > 500:
        raise ValueError("Card declined")
    return "paid"


@app.task(name="shop.refund_order", queue="refunds")
def refund_order(order: int) -> str:
    return "refunded"


if __name__ == "__main__":
    batch = [
        charge_card.s(1041, amount=75),
        send_receipt.s("ada@example.org"),
        charge_card.s(1042, amount=920),
        refund_order.s(1017),
        send_newsletter.s("spring"),
        charge_card.s(1043, amount=210),
        send_receipt.s("noor@example.org"),
    ]
    for number, task in enumerate(batch):
        task.apply_async(task_id=str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))).get(120, propagate=False)
