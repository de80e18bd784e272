"""Passages written for this book, which no pretrained model can have read."""

GUESSING_PASSAGES = {
    "The ferry": (
        "The last ferry had already left when she reached the harbour, so she bought a loaf of "
        "bread and sat down on the wall to think. An old man who was mending a net told her that "
        "his brother would be crossing at dawn with a load of sheep, and that she could go with "
        "them if she did not mind the smell."
    ),
    "The appeal": (
        "The only question before us is whether the tenant was given fair notice of the hearing. "
        "The letter was sent to a house that had burned down the winter before, as the landlord "
        "well knew. We hold that this was no notice at all. The judgment is reversed, and the "
        "case is remanded for further proceedings."
    ),
    "The pond": (
        "A pond freezes from the top down because water is heaviest a few degrees above its "
        "freezing point. The coldest water therefore floats, turns to ice, and covers the rest "
        "like a blanket. Frogs and carp wait out the winter in the mud below, hardly breathing, "
        "until the light comes back in spring."
    ),
    "The recipe": (
        "Slice the onions as thinly as you can and leave them in a heavy pan over a low flame for "
        "most of an hour. Nothing will seem to happen, and you will be tempted to turn up the "
        "heat. Go and read something instead. When they are soft and brown, add the stock, a "
        "spoonful of vinegar and plenty of pepper."
    ),
}
