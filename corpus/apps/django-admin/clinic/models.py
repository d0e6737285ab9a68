from django.core.validators import MinValueValidator
from django.db import models

Species = models.TextChoices("Species", {name.upper(): name for name in ("cat", "dog", "parrot", "rabbit")})
Status = models.TextChoices("Status", {name.upper(): name for name in ("open", "paid", "cancelled")})


class Named(models.Model):
    name = models.CharField(max_length=80)

    class Meta:
        abstract = True
        ordering = ("name",)

    def __str__(self) -> str:
        return self.name


class Owner(Named):
    email = models.EmailField()


class Vet(Named):
    pass


class Pet(Named):
    owner = models.ForeignKey(Owner, models.CASCADE)
    species = models.CharField(max_length=10, choices=Species)
    born = models.DateField("date of birth")
    weight = models.DecimalField(max_digits=4, decimal_places=1, help_text="In kilograms, at the last visit.")
    insured = models.BooleanField(default=False)
    microchip = models.CharField(max_length=15, editable=False)
    allergies = models.TextField(blank=True)


class Vaccination(Named):
    pet = models.ForeignKey(Pet, models.CASCADE)
    given = models.DateField()
    booster = models.BooleanField(default=False)


class Appointment(models.Model):
    pet = models.ForeignKey(Pet, models.CASCADE)
    vet = models.ForeignKey(Vet, models.PROTECT)
    starts = models.DateTimeField()
    place = models.CharField(max_length=10, choices={"clinic": "At the clinic", "home": "Home visit"}, default="clinic")
    fee = models.DecimalField(max_digits=6, decimal_places=2, validators=[MinValueValidator(0)])
    send_reminder = models.BooleanField(default=True, help_text="The owner gets an email the day before.")
    reason = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.pet} with {self.vet}"


class Invoice(models.Model):
    number = models.CharField(max_length=10, unique=True)
    owner = models.ForeignKey(Owner, models.CASCADE)
    issued = models.DateField()
    total = models.DecimalField(max_digits=7, decimal_places=2)
    status = models.CharField(max_length=10, choices=Status)
    reminded = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.number
