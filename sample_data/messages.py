"""Make the sample of support messages, which are to an online shop that does not exist.

A language model wrote these sentences and chose their tags. A message joins up to three of them.
"""

import random
from pathlib import Path

import pandas as pd

ROWS = 400
THINGS = ["lamp", "kettle", "backpack", "rug", "blender", "desk chair", "mirror", "raincoat"]
THINGS += ["teapot", "toaster", "duvet", "frying pan", "speaker", "suitcase", "clock", "tent"]
DAYS = "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"

SENTENCES = {
    "refund": """
        I'd like my money back for the {thing}.
        How long does a refund normally take?
        You promised a refund on {day} and nothing has reached my bank.
        Please refund order {order}.
        Can I have a refund rather than store credit?
        I sent the {thing} back {few} weeks ago. Where is my money?
        Only half of the amount was refunded.
        Do I get the money back if I've opened the box?
        I've decided not to keep the {thing}, so please pay me back.
        Your email says refunded, but my statement disagrees.
        Could the refund go to a different account? I closed the old one.
        I expect to be reimbursed in full.
        Still waiting on that refund.
        A voucher is no use to me, I want the money back.
        What do I have to do to get refunded?
        The return was signed for on {day}, so when will I be repaid?
    """,
    "delivery": """
        Where is my {thing}?
        Tracking for {order} hasn't moved since {day}.
        It says delivered, but there is nothing on my doorstep.
        The courier left my parcel with a neighbour and I don't know which one.
        Has order {order} shipped yet?
        I stayed in all {day} and nobody came.
        Can you deliver on a {day}?
        My parcel is {few} days late.
        I've moved house, can the package go to my new address?
        The tracking link just shows an empty page.
        Do you ship to Norway?
        Could the driver leave it in the shed if I'm out?
        It's been {few} weeks and the {thing} still hasn't arrived.
        Why has my parcel gone back to the depot?
        When should I expect the delivery?
        The driver says he rang the bell. We don't have a bell.
    """,
    "damaged": """
        The {thing} was broken when I unpacked it.
        There's a deep scratch down one side of the {thing}.
        My {thing} fell apart after {few} days.
        The box was soaked and what's inside is ruined.
        One corner is cracked, photo attached.
        It worked twice and now it won't switch on.
        The zip broke the first time I used it.
        I think the {thing} is faulty.
        The handle came off in my hand.
        Everything in the box was in pieces.
        The {thing} has a big dent in it.
        There is a tear along the seam.
        It smells of burning when I plug it in, which can't be right.
        The glass is chipped and the lid is damaged too.
        Second {thing} in a row with the same defect.
    """,
    "wrong item": """
        I ordered the {thing} in green and got a grey one.
        You sent me a {thing}, which I never ordered.
        This is a small. I asked for a large.
        I think I've been sent somebody else's order.
        The label says {thing}, but that's not what's in the box.
        Wrong colour, again.
        What I received isn't the model that I picked.
        I was expecting a {thing} and opened the box to find bath towels.
        Order {order} came in the wrong size.
        There's been a mix-up, this isn't my {thing}.
        I chose the oak finish and you've sent the black.
        The wrong item was packed.
        I got two left boots instead of a pair.
        It's a different brand from the one I ordered.
    """,
    "payment": """
        I've been charged twice for order {order}.
        My card keeps being declined at checkout.
        There's a charge of {price} from you that I don't recognise.
        Can I pay by bank transfer?
        Could you send me an invoice with the tax shown?
        The payment page froze. Did it go through?
        You took {price} more than the total in my basket.
        How do I change the card that you bill?
        Is it possible to pay for the {thing} in instalments?
        The money left my account but the order says unpaid.
        I need a receipt for {order}.
        Why was I billed in dollars?
        Checkout won't accept my debit card, though it works everywhere else.
        The invoice has the wrong company name on it.
    """,
    "account": """
        I can't log in.
        The password reset email never comes.
        My account has been locked since {day}.
        How do I change the email address on my profile?
        The site signs me out every few minutes.
        Please delete my account and my data.
        I seem to have two accounts, can you join them?
        The sign-in code goes to my old phone number.
        I think someone else has been using my login.
        It says my password is wrong, and I've only just set it.
        I've forgotten which email I registered with.
        The app won't let me sign in since the update.
        My saved details have vanished from my account.
        I never got the link to activate my account.
    """,
    "cancel": """
        Please cancel order {order}.
        I ordered the {thing} by accident, can you stop it?
        Is it too late to cancel?
        I've changed my mind, don't send the {thing}.
        I want to end my monthly subscription.
        The cancel button is greyed out.
        I placed the same order twice, so drop one of them.
        My son ordered a {thing} on my phone. Please call it off.
        I asked you to cancel on {day} and have had no confirmation.
        Take the {thing} off my order, I no longer need it.
        How do I stop my membership from renewing?
        I'd like to withdraw the order I made this morning.
        Forget it, just cancel the whole thing.
    """,
    "discount": """
        The code SPRING{few}0 isn't working.
        Do you do a student discount?
        I forgot to enter my voucher, can you add it now?
        The {thing} went on sale the day after I bought it. Will you match the price?
        Can I use two coupons on one order?
        Your newsletter promised {few}0% off, but the basket shows full price.
        Any deal if I buy {few} of them?
        It says my promo code has expired, and I only got it on {day}.
        When does the sale end?
        Where is the welcome offer for new customers?
        Why is the {thing} excluded from the promotion?
        How do I spend my loyalty points?
        Is there a discount for schools?
    """,
    "product question": """
        What is the {thing} made of?
        Does the {thing} come in any other colours?
        How much does the {thing} weigh?
        Will the {thing} be back in stock?
        Is it safe in the dishwasher?
        Could you tell me the exact measurements of the {thing}?
        Do your sizes run small?
        What's the difference between the two versions of the {thing}?
        Is the {thing} suitable for a child of {few}?
        How do I clean the {thing}?
        Are batteries included?
        Does it need assembling, and what tools would I need?
        Can it be used outdoors?
        Where can I find the manual for the {thing}?
    """,
    "urgent": """
        This is urgent.
        I need this sorted today.
        It's for a birthday tomorrow, so please hurry.
        Please reply as soon as you possibly can.
        I fly out in the morning and it can't wait.
        URGENT please!!
        I need an answer within the hour.
        The wedding is in two days and I'm running out of time.
        Please deal with this right away.
        ASAP if you can.
        Someone has to call me immediately.
    """,
    "refund;damaged": """
        The {thing} came smashed, so I want a refund.
        No replacement for the broken {thing}, thanks, just my money back.
        Can I get part of the price back for the scratches?
        It leaks. Refund please.
    """,
    "refund;cancel": """
        Cancel {order} and give me my money back.
        I cancelled on {day}, when do I get the refund?
        If I cancel now, is the full amount returned?
    """,
    "refund;payment": """
        You billed me twice, please send one payment back.
        I was overcharged by {price} and would like it refunded.
    """,
    "refund;wrong item": """
        Not the {thing} I ordered, and I'd rather have a refund than a swap.
        Wrong size. Money back, please.
    """,
    "delivery;damaged": """
        The courier threw the parcel over the gate and the {thing} broke.
        It turned up {few} days late and with a cracked base.
        Your driver left it out in the rain and now it's warped.
    """,
    "delivery;cancel": """
        If it hasn't shipped yet, cancel it.
        The delivery date has slipped again, so I no longer want the {thing}.
    """,
    "delivery;urgent": """
        I must have the {thing} by tomorrow, can you send it express?
        The parcel hasn't come and I leave tonight!
    """,
    "payment;discount": """
        The coupon was accepted but my card was charged the full amount.
        My invoice doesn't show the discount.
    """,
    "account;discount": """
        I can't sign in to get at my loyalty points.
        The members' offer disappears whenever I log in.
    """,
    "": """
        Just wanted to say that I love the {thing}.
        Thanks, that's all sorted now.
        Are you hiring for the summer?
        Please ignore my last message.
        Your colleague on {day} was very kind, do pass on my thanks.
        I write a blog about home life, would you like to work together?
        Is this a real person?
        Nice new logo.
        What time does your phone line open?
        Sorry, this was meant for someone else.
    """,
}
"""By their tags, these are the sentences, one on each line."""
OPENINGS = "Hi.", "Hello.", "Good morning.", "Hi there!", "Me again.", "Sorry to bother you."
LINKS = "Also:", "One more thing.", "And while I'm here:", "On top of that:"
ENDINGS = "Thanks.", "Thank you!", "Can you help?", "Cheers.", "Let me know.", "Many thanks."
FOLLOWERS = {
    "damaged": ["refund", "refund", "delivery", "product question"],
    "wrong item": ["refund", "refund", "damaged", "cancel"],
    "delivery": ["cancel", "refund", "account", "payment"],
    "payment": ["account", "discount", "refund", "cancel"],
    "account": ["payment", "delivery", "cancel"],
    "cancel": ["refund", "account", "payment"],
    "discount": ["payment", "product question", "delivery"],
    "product question": ["delivery", "discount", "payment"],
}
"""After a sentence with one of these tags, a message may go on to another."""


def message(rng: random.Random) -> tuple[str, str]:
    """Return a text, and its tags as a cell."""
    lines = {tags: [s.strip() for s in own.strip().splitlines()] for tags, own in SENTENCES.items()}
    firsts = [tags for tags in lines if tags != "urgent"]
    topics = rng.choices(firsts, [len(lines[tags]) for tags in firsts])
    parts = [rng.choice(lines[topics[0]])]
    if topics[0] in FOLLOWERS and rng.random() < 0.4:
        topics.append(rng.choice(FOLLOWERS[topics[0]]))
        parts += [rng.choice(LINKS)] * (topics[1] != "refund" and rng.random() < 0.6)
        parts.append(rng.choice(lines[topics[1]]))
    if topics[0] and rng.random() < 0.15:
        topics.append("urgent")
        parts.append(rng.choice(lines["urgent"]))
    opening = [rng.choice(OPENINGS)] * (rng.random() < 0.3)
    ending = [rng.choice(ENDINGS)] * (bool(topics[0]) and rng.random() < 0.3)
    text = " ".join(opening + parts + ending).format(
        thing=rng.choice(THINGS),
        day=rng.choice(DAYS),
        order=rng.randrange(10_000, 100_000),
        few=rng.randrange(2, 6),
        price=f"£{rng.randrange(5, 90)}",
    )
    tags = dict.fromkeys(tag for each in topics for tag in each.split(";"))
    return text.lower() if rng.random() < 0.1 else text, ";".join(tags) or "[]"


def write(path: Path) -> None:
    rng, rows = random.Random(0), dict[str, tuple[str, str]]()
    while len(rows) < ROWS:
        text, tags = message(rng)
        rows.setdefault(text.lower(), (text, tags))
    pd.DataFrame(rows.values(), columns=["text", "tags"]).to_csv(
        path, index=False, lineterminator="\n"
    )
