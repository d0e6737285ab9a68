"""The background tasks of a made-up shop. Run as a script, it sends a fixed batch of them."""

import time
import uuid

from celery import Celery

app = Celery("shop")
app.conf.update(worker_send_task_events=True, task_default_queue="orders")


@app.task(name="shop.send_invoice")
def send_invoice(customer: str) -> str:
    return f"sent to {customer}"


@app.task(name="shop.charge_card")
def charge_card(amount: int) -> str:
    if amount > 500:
        raise ValueError("card limit exceeded")
    return "paid"


@app.task(name="shop.count_stock")
def count_stock(item: str) -> int:
    return len(item) * 7


if __name__ == "__main__":
    batch = [
        (send_invoice, "Alder", "orders"),
        (charge_card, 120, "orders"),
        (count_stock, "teapots", "reports"),
        (charge_card, 900, "orders"),
        (send_invoice, "Birch", "orders"),
        (count_stock, "mugs", "reports"),
    ]
    for number, (task, argument, queue) in enumerate(batch):
        task_id = str(uuid.uuid5(uuid.NAMESPACE_OID, str(number)))
        task.apply_async([argument], task_id=task_id, queue=queue).get(timeout=60, propagate=False)
        time.sleep(0.1)
