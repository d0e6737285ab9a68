"""Spoke: the operations console of a made-up bike-share scheme."""

import datetime

import pandas as pd
import streamlit as st

TODAY = datetime.date(2024, 5, 14)
MECHANICS = ["Odile Marsh", "Tariq Benn", "Yuki Sorrel"]
STATIONS = pd.DataFrame(
    [
        ("Canal Street", "Centre", 24, 17, 412),
        ("Ferry Terminal", "Harbour", 32, 3, 655),
        ("Museum Square", "Centre", 18, 11, 298),
        ("Old Brewery", "Harbour", 12, 9, 143),
        ("University Gate", "North", 40, 26, 731),
    ],
    columns=["Station", "District", "Docks", "Bikes", "Rides"],
).set_index("Station")
REPAIRS = {
    "B-104": ("Flat rear tyre", "Canal Street", "High"),
    "B-217": ("Brakes squeal", "Ferry Terminal", "Medium"),
    "E-033": ("Battery will not charge", "University Gate", "High"),
    "B-356": ("Bell missing", "Museum Square", "Low"),
    "E-090": ("Loose saddle", "Old Brewery", "Medium"),
}
PROMOS = {"SPRING24": ("20% off", 318), "STUDENT": ("35% off", 1204), "FIRSTRIDE": ("Free unlock", 876)}


def overview() -> None:
    st.title("Network overview")
    districts = st.sidebar.multiselect("Districts", ["Centre", "Harbour", "North"], ["Centre", "Harbour"])
    st.sidebar.date_input("Report date", TODAY)
    least = st.sidebar.slider("Minimum docks", 0, 40, 10)
    st.sidebar.toggle("Include e-bikes", True)
    shown = STATIONS[STATIONS.District.isin(districts) & (STATIONS.Docks >= least)]
    rides, bikes, trip, revenue = st.columns(4)
    rides.metric("Rides today", f"{shown.Rides.sum():,}", "8%", border=True)
    bikes.metric("Bikes available", shown.Bikes.sum(), "-6", border=True)
    trip.metric("Average trip", "14 min", "2 min", help="From unlock to return", border=True)
    revenue.metric("Revenue", "$4,920", "-3%", help="Before tax", border=True)
    st.warning("Ferry Terminal is almost empty: 3 bikes left.")
    st.table(shown)
    with st.expander("How rides are counted"):
        st.write("Rides shorter than one minute are left out.")
    st.download_button("Download station report", shown.to_csv(), "stations.csv", icon=":material/download:")


@st.dialog("Assign repair")
def assign(bike: str) -> None:
    st.write(f"Bike **{bike}**: {REPAIRS[bike][0]}")
    mechanic = st.selectbox("Mechanic", MECHANICS)
    due, hours = st.columns(2)
    due.date_input("Due date", TODAY)
    hours.number_input("Estimated hours", 1, 16, 2)
    st.radio("Where", ["On site", "Workshop"], horizontal=True)
    st.text_area("Instructions", placeholder="Parts to bring, access codes")
    st.checkbox("Lock the bike until it is fixed")
    confirm, cancel = st.columns(2)
    if confirm.button("Confirm", type="primary"):
        st.session_state.assigned[bike] = mechanic
        st.rerun()
    if cancel.button("Cancel"):
        st.rerun()


def repairs() -> None:
    st.title("Repair queue")
    queue = st.session_state.setdefault("queue", dict(REPAIRS))
    assigned = st.session_state.setdefault("assigned", {"B-104": MECHANICS[1]})
    search, level = st.columns(2)
    words = search.text_input("Search", placeholder="Bike number or fault")
    wanted = level.segmented_control("Priority", ["High", "Medium", "Low"])
    for bike, (fault, station, priority) in list(queue.items()):
        if words.lower() not in f"{bike} {fault}".lower() or wanted not in (None, priority):
            continue
        row = st.container(border=True).columns([4, 2, 2, 2, 1, 1], vertical_alignment="center")
        row[0].checkbox(f"**{bike}** {fault}")
        row[1].caption(station)
        row[2].write(assigned.get(bike, "Unassigned"))
        if row[3].button("Assign", key=f"assign-{bike}"):
            assign(bike)
        row[4].button(":material/check:", key=f"done-{bike}", on_click=queue.pop, args=[bike])
        row[5].button(":material/delete:", key=f"drop-{bike}", on_click=queue.pop, args=[bike])
    st.caption(f"{len(queue)} open repairs")


def members() -> None:
    st.title("New member")
    with st.form("member"):
        left, right = st.columns(2)
        first = left.text_input("First name")
        last = right.text_input("Last name")
        left, right = st.columns(2)
        email = left.text_input("Email", help="Receipts are sent here")
        right.text_input("Unlock PIN", type="password")
        plan = left.radio("Plan", ["Day pass", "Monthly", "Annual"], horizontal=True)
        right.selectbox("Home station", STATIONS.index, None)
        st.file_uploader("Proof of address", ["pdf", "png"])
        st.checkbox("Send the newsletter")
        st.checkbox("Rider accepts the terms of hire")
        if st.form_submit_button("Register member", type="primary"):
            if not last:
                right.error("Last name is required.")
            if "@" not in email:
                left.error("Enter a valid email address.")
            if last and "@" in email:
                st.success(f"{first} {last} joined on the {plan} plan.")


def stations() -> None:
    st.title("Station details")
    picker, actions = st.columns(2, vertical_alignment="bottom")
    name = picker.selectbox("Station", STATIONS.index)
    with actions.popover("Rebalance"):
        count = st.number_input("Bikes to deliver", 1, 20, 5)
        if st.button("Send van"):
            st.toast(f"{count} bikes are on their way to {name}")
    notes, facts = st.columns(2)
    notes.text_area("Notes for the crew", height=260)
    for column, fact in zip(facts.columns(3), ["Docks", "Bikes", "Rides"], strict=True):
        column.metric(fact, STATIONS.loc[name, fact])
    facts.toggle("Accept returns", True)
    facts.toggle("Charging docks")
    facts.time_input("Nightly inspection", datetime.time(22, 30))
    if facts.button("Close station", icon=":material/block:"):
        st.info(f"{name} is closed.")


def pricing() -> None:
    st.title("Pricing")
    tariffs, promos, refunds = st.tabs(["Tariffs", "Promo codes", "Refunds"])
    kinds = {"Classic bike": (1.0, 0.15), "E-bike": (1.5, 0.3), "Cargo bike": (3.0, 0.45)}
    for column, (kind, (unlock, minute)) in zip(tariffs.columns(3), kinds.items(), strict=True):
        with column.container(border=True):
            st.subheader(kind)
            st.number_input("Unlock fee", value=unlock, key=f"unlock-{kind}")
            st.number_input("Per minute", value=minute, key=f"minute-{kind}")
            st.checkbox("Weekend discount", key=f"weekend-{kind}")
    if tariffs.button("Save tariffs", type="primary"):
        tariffs.success("Tariffs saved. They apply from midnight.")
    codes = st.session_state.setdefault("codes", dict(PROMOS))
    for column, (code, (offer, uses)) in zip(promos.columns(3), list(codes.items()), strict=False):
        with column.container(border=True):
            st.subheader(code)
            st.write(offer)
            st.metric("Redemptions", uses)
            st.toggle("Active", code != "SPRING24", key=f"active-{code}")
            st.button("Revoke", key=f"revoke-{code}", on_click=codes.pop, args=[code])
    refunds.info("No refunds are waiting.")


st.set_page_config("Spoke", layout="wide")
icons = {overview: "home", repairs: "build", members: "person_add", stations: "location_on", pricing: "sell"}
pages = [st.Page(page, title=page.__name__.title(), icon=f":material/{icon}:") for page, icon in icons.items()]
st.navigation(pages).run()
