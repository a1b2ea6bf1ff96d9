async def test_the_guide_names_only_what_this_member_may_do(member, manager):
    assert "manage settings" not in await member.runs("help")
    assert "manage settings" in await manager.runs("help")
