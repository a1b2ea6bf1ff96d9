"""What each button, menu and form is called in its id: `action:number:number…`.

Messages outlive releases, so an action's value and the meaning of its numbers never change.
"""
