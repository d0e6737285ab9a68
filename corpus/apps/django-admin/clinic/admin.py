from django.contrib import admin

from . import models

admin.site.site_header = "Fernhill Veterinary Clinic"
admin.site.register(models.Owner, list_display=("name", "email"), search_fields=("name",))
admin.site.register(models.Vet)
admin.site.register(models.Appointment, autocomplete_fields=("pet",), radio_fields={"place": admin.HORIZONTAL})


class VaccinationInline(admin.TabularInline):
    model = models.Vaccination
    extra = 0


@admin.register(models.Pet)
class PetAdmin(admin.ModelAdmin):
    list_display = ("name", "species", "owner", "born", "weight", "insured")
    list_filter = ("species", "insured")
    list_per_page = 10
    search_fields = ("name", "owner__name")
    readonly_fields = ("microchip",)
    inlines = (VaccinationInline,)
    fieldsets = (
        (None, {"fields": ("name", "owner", "species", "born", "weight", "insured", "microchip")}),
        ("Medical notes", {"fields": ("allergies",), "classes": ("collapse",)}),
    )


@admin.register(models.Invoice)
class InvoiceAdmin(admin.ModelAdmin):
    list_display = ("number", "owner", "issued", "total", "status", "reminded")
    list_editable = ("total", "status", "reminded")
    list_filter = ("status", "reminded", "owner")
    date_hierarchy = "issued"
    ordering = ("number",)
