from lexkit.reports._entry_text import named as named
