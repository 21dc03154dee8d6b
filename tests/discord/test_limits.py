from astragal.table.pacing import Limits
from tests.discord.group import Member
from tests.toy_game import GAME
from tests.web.test_limits import use_up


async def test_the_rate_limits_hold_in_discord_but_not_against_a_halt(playing):
    async with playing(GAME) as group:
        ana, sam = await group.in_discord("Ana"), Member(group, "Sam")
        group.table.limits = limits = Limits(lambda: 0)
        for pace in (limits.acting, limits.safety):
            use_up(pace, ana.seat.id)
        for pace in (limits.wrong_codes, limits.joining):
            use_up(pace, str(sam.user.id))
        assert "too many actions in a row; wait 1 second" in await ana.slash("roll", what="d6")
        assert "too many wrong codes" in await sam.slash("connect", code=group.gm.code("me"))
        assert "too many tries at joining" in await sam.slash("join")
        await ana.slash("safety")
        assert group.gm.view().scene.halted
