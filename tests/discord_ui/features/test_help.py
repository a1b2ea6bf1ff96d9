async def test_the_guide_names_only_what_this_member_may_do(member, manager):
    plain, full = await member.runs("help"), await manager.runs("help")
    for name in ("manage settings", "manage rename", "manage block", "pokedex edit"):
        assert (name in plain, name in full) == (False, True)
