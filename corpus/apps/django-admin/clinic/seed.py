from datetime import UTC, date, datetime, timedelta

from django.contrib.admin.models import ADDITION, LogEntry
from django.contrib.auth.models import Group, Permission, User

from .models import Appointment, Invoice, Owner, Pet, Vaccination, Vet

OWNERS = ("Agnes Thorpe", "Bilal Karim", "Chloe Marchand", "Dmitri Volkov", "Esther Okoye")
PETS = {
    "Biscuit": ("dog", 12.4), "Clover": ("rabbit", 1.8), "Duke": ("dog", 30.2), "Echo": ("parrot", 0.4),
    "Fig": ("cat", 4.1), "Ginger": ("cat", 5.3), "Hazel": ("rabbit", 2.2), "Juno": ("dog", 22.7),
    "Kiwi": ("parrot", 0.3), "Luna": ("cat", 3.6), "Mochi": ("cat", 4.8), "Otis": ("dog", 8.9),
}  # fmt: skip


def seed() -> None:
    user = User.objects.create_superuser("marta", "marta@clinic.example", "made-up-password", first_name="Marta")
    reception = Group.objects.create(name="Reception")
    reception.permissions.set(Permission.objects.filter(codename__in=("add_appointment", "view_pet", "view_invoice")))
    owners = [Owner.objects.create(name=name, email=f"{name.split()[0].lower()}@mail.example") for name in OWNERS]
    vet = Vet.objects.create(name="Dr. Lindqvist")
    Vet.objects.create(name="Dr. Rao")
    for index, (name, (species, weight)) in enumerate(PETS.items()):
        owner = owners[index % len(owners)]
        Pet.objects.create(
            name=name,
            owner=owner,
            species=species,
            born=date(2016, 3, 9) + timedelta(days=211 * index),
            weight=weight,
            insured=index % 3 != 1,
            microchip=str(826098100431200 + 37 * index),
        )
        Invoice.objects.create(
            number=f"INV-{2041 + index}",
            owner=owner,
            issued=date(2025, 1, 14) + timedelta(days=6 * index),
            total=48 + 17.5 * index,
            status="paid" if index % 3 == 0 else "open",
        )
    for month, name in enumerate(("Distemper", "Leptospirosis", "Rabies"), 4):
        Vaccination.objects.create(pet_id=3, name=name, given=date(2024, month, 12))
    Appointment.objects.create(pet_id=2, vet=vet, starts=datetime(2025, 4, 2, 9, 30, tzinfo=UTC), fee=45)
    for added in (owners[-1], vet, Invoice.objects.get(number="INV-2052")):
        LogEntry.objects.log_actions(user.pk, [added], ADDITION)
