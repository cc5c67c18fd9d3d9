"""Ways to state and to ask about everyday facts. Wordings and labels are model-written."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Frame:
    """Each field lists choices between bars. {x} is a filler, {z} another, and {p} a place."""

    fillers: str
    true: str
    false: str
    asks: str
    opposite_asks: str = ""
    open_asks: str = ""


PLACES = (
    "the shop|the library|the museum|the hotel|the clinic|the gym|our office|the campsite|the pool"
)

FRAMES = [
    Frame(
        "Mondays|Fridays|Saturdays|Sundays|weekends|public holidays|New Year's Day",
        "{p} is open on {x}|we open at nine on {x}|"
        "{p} opens from 10 to 4 on {x}|you can visit on {x}",
        "{p} is closed on {x}|we never open on {x}|{p} is shut on {x}|"
        "we are open every day except {x}",
        "are you open on {x}|is {p} open on {x}|can I come on {x}|does it open on {x}",
        "is {p} closed on {x}|are you shut on {x}",
    ),
    Frame(
        "parking|shipping|breakfast|wifi|entry|the first lesson|installation|a replacement card",
        "{x} is free|there is no charge for {x}|{x} costs nothing|{x} is included in the price",
        "{x} costs $12|there is a small fee for {x}|{x} is charged separately|{x} is not included",
        "is {x} free|is {x} included|do I get {x} for free",
        "do I have to pay for {x}|is there a fee for {x}|does {x} cost extra",
    ),
    Frame(
        "dogs|pets|children|bicycles|cameras|guests|drones|large bags",
        "{x} are welcome|{x} are allowed in {p}|you may bring {x}|{x} are permitted everywhere",
        "{x} are not allowed|{x} are banned from {p}|please leave {x} at home|{x} are forbidden|"
        "we do not admit {x}",
        "are {x} allowed|can I bring {x}|do you allow {x}|is it ok to come with {x}",
        "are {x} forbidden",
    ),
    Frame(
        "cash|credit cards|cheques|vouchers|bank transfers|euros|gift cards",
        "we accept {x}|you can pay with {x}|{p} takes {x} and {z}|we take {x}, but not {z}",
        "we do not accept {x}|we no longer take {x}|we take {z}, but no {x}|{p} only takes {z}",
        "do you take {x}|can I pay with {x}|are {x} accepted",
    ),
    Frame(
        "Linux|Windows|Android|older phones|Bluetooth|tablets|Safari|USB drives",
        "the app works with {x}|{x} is fully supported|it runs on both {x} and {z}",
        "the app does not work with {x}|{x} is unsupported|support for {x} was dropped|"
        "it runs only on {z}",
        "does it work with {x}|is {x} supported|can I use it with {x}",
    ),
    Frame(
        "an appointment|a ticket|a visa|an account|a deposit|a licence|a reservation|a password",
        "you need {x}|{x} is required|visitors must have {x}|you cannot start without {x}",
        "you do not need {x}|{x} is optional|there is no need for {x}|you can start without {x}",
        "do I need {x}|is {x} required|must I have {x}",
        "is {x} optional|can I do without {x}",
    ),
    Frame(
        "nuts|gluten|milk|eggs|sugar|alcohol|caffeine|meat|soy",
        "the sauce contains {x}|it is made with {x} and {z}|there is some {x} in every portion",
        "the sauce contains no {x}|it is made without {x}|every portion is free of {x}",
        "does it contain {x}|is there {x} in it|is it made with {x}",
        "is it {x} free",
    ),
    Frame(
        "freeze the soup|reheat the rice|change your seat|cancel the order|return a sale item|"
        "pause the plan|wash the cover|reuse the filter|work offline|transfer the ticket",
        "you can {x} at any time|it is safe to {x}|it is possible to {x}|feel free to {x}",
        "you cannot {x}|never {x}|it is unsafe to {x}|it is impossible to {x}|do not {x}",
        "can I {x}|is it possible to {x}|may I {x}|is it ok to {x}",
    ),
    Frame(
        "a lift|a cafe|lockers|showers|a car park|a garden|air conditioning|a play area",
        "{p} has {x}|you will find {x} on the ground floor|we offer {x} and {z}",
        "{p} does not have {x}|sadly {p} lacks {x}|we offer {z} but not {x}",
        "does {p} have {x}|do you have {x}|will I find {x} there",
    ),
    Frame(
        "deliver|ship abroad|offer refunds|do repairs|sell spare parts|give discounts|keep backups",
        "we {x} on request|we are happy to {x}|we {x} all year round",
        "we do not {x}|we are unable to {x}|we used to {x}, but have stopped",
        "do you {x}|can you {x}|will you {x}",
    ),
    Frame(
        "water damage|theft|the battery|lost luggage|dental care|accidents",
        "the policy covers {x}|{x} is covered for two years|the warranty includes {x}",
        "the policy excludes {x}|{x} is not covered|the warranty covers everything except {x}",
        "is {x} covered|does it cover {x}|am I insured for {x}",
    ),
    Frame(
        "the blue model|the large size|the paperback|room 4|the morning slot",
        "{x} is in stock|{x} is available now|you can still book {x}",
        "{x} is sold out|{x} is unavailable|{x} has been discontinued",
        "is {x} available|can I still get {x}|do you have {x}",
        "is {x} sold out",
    ),
    Frame(
        "$5|$18|£7.50|£30|€12|€60",
        "a day pass costs {x}|the price of a day pass is {x}",
        "a day pass costs {z}|the price of a day pass is {z}",
        "does a day pass cost {x}|is a day pass {x}",
        open_asks="how much is a day pass|what does a day pass cost",
    ),
    Frame(
        "two days|a week|ten days|three weeks|a month|six hours",
        "a repair takes {x}|repairs are done in {x}",
        "a repair takes {z}|repairs are done in {z}",
        "does a repair take {x}",
        open_asks="how long does a repair take|when will my repair be done",
    ),
    Frame(
        "Leeds|Lisbon|Ohio|Osaka|Kenya|Peru",
        "the company is based in {x}|our goods are made in {x}",
        "the company is based in {z}|our goods are made in {z}",
        "are you in {x}",
        open_asks="where are you|which place are you in",
    ),
    *(
        Frame(fillers, statement, statement.replace("{x}", "{z}"), "", open_asks=asks)
        for fillers, statement, asks in (
            (
                "8 am|9:15|noon|6.30 pm|half past ten|7 in the evening",
                "the tour starts at {x}|tours leave at {x} from the gate",
                "when does the tour start|what time is the tour",
            ),
            (
                "the porter|the duty manager|a nurse|the finance team|your landlord",
                "lost keys should be reported to {x}|{x} looks after lost keys",
                "who do I tell about a lost key|who deals with lost keys",
            ),
            (
                "the basement|room C7|the north wing|a depot in Turin|shelf 14",
                "parcels are kept in {x}|all parcels go to {x}",
                "where are parcels kept|where do I find my parcel",
            ),
            (
                "$2.75|£19.99|€1,250|40 cents|£8 a month",
                "a locker costs {x}|you can rent a locker for {x}",
                "how much is a locker|what is the price of a locker",
            ),
            (
                "twelve|four|250|sixty|nine",
                "the hall seats {x} people|there is room for {x} in the hall",
                "how many people fit in the hall",
            ),
        )
    ),
]

OPPOSITES = (
    "more less|higher lower|high low|large small|larger smaller|good bad|better worse|best worst|"
    "hot cold|safe dangerous|easy difficult|fast slow|faster slower|long short|longer shorter|"
    "before after|first last|same different|common rare|cheap expensive|possible impossible|"
    "increased decreased|north south|east west|early late|old new|wet dry|hard soft|open closed"
)
