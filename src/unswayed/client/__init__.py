"""The one client, for a server or for the data folder. The command line and MCP use it too."""

from unswayed.client.blocking import Calls, blocking, iterating
from unswayed.client.catalog import AsyncCatalog
from unswayed.client.councils import AsyncCouncils
from unswayed.client.debates import AsyncDebates
from unswayed.client.orgs import AsyncOrgs
from unswayed.client.records import AsyncRecords
from unswayed.client.reviews import AsyncReviews
from unswayed.client.track_record import AsyncTrackRecord


class AsyncClient(
    AsyncReviews,
    AsyncRecords,
    AsyncTrackRecord,
    AsyncDebates,
    AsyncCouncils,
    AsyncCatalog,
    AsyncOrgs,
):
    """`Client`, with each method to be awaited."""


class Client(Calls):
    """Unswayed from Python. A refusal is raised as one of `unswayed.errors`."""

    _twin = AsyncClient

    list_projects = blocking(AsyncClient.list_projects)
    add_project = blocking(AsyncClient.add_project)
    change_project = blocking(AsyncClient.change_project)
    join_project = blocking(AsyncClient.join_project)
    delete_project = blocking(AsyncClient.delete_project)
    propose = blocking(AsyncClient.propose)
    start_review = blocking(AsyncClient.start_review)
    get_proposal = blocking(AsyncClient.get_proposal)
    list_proposals = blocking(AsyncClient.list_proposals)
    inbox = blocking(AsyncClient.inbox)
    escalations = blocking(AsyncClient.escalations)
    vote = blocking(AsyncClient.vote)
    start_round = blocking(AsyncClient.start_round)
    extend = blocking(AsyncClient.extend)
    remind = blocking(AsyncClient.remind)
    escalate = blocking(AsyncClient.escalate)
    withdraw = blocking(AsyncClient.withdraw)
    decide = blocking(AsyncClient.decide)
    review_flag = blocking(AsyncClient.review_flag)
    answer_finding = blocking(AsyncClient.answer_finding)
    write_records = blocking(AsyncClient.write_records)
    report_outcome = blocking(AsyncClient.report_outcome)
    track_record = blocking(AsyncClient.track_record)
    backtest = blocking(AsyncClient.backtest)
    delete_proposal = blocking(AsyncClient.delete_proposal)

    start_debate = blocking(AsyncClient.start_debate)
    get_debate = blocking(AsyncClient.get_debate)
    list_debates = blocking(AsyncClient.list_debates)
    delete_debate = blocking(AsyncClient.delete_debate)
    post_message = blocking(AsyncClient.post_message)
    write_cast = blocking(AsyncClient.write_cast)
    draft_imitation = blocking(AsyncClient.draft_imitation)
    get_card = blocking(AsyncClient.get_card)
    propose_from = blocking(AsyncClient.propose_from)
    challenge = blocking(AsyncClient.challenge)

    start_council = blocking(AsyncClient.start_council)
    get_council = blocking(AsyncClient.get_council)
    list_councils = blocking(AsyncClient.list_councils)
    delete_council = blocking(AsyncClient.delete_council)
    try_strategy = blocking(AsyncClient.try_strategy)
    synthesise = blocking(AsyncClient.synthesise)

    get_result = blocking(AsyncClient.get_result)
    get_file = blocking(AsyncClient.get_file)
    get_run = blocking(AsyncClient.get_run)
    retry = blocking(AsyncClient.retry)
    cancel = blocking(AsyncClient.cancel)
    move = blocking(AsyncClient.move)
    delete = blocking(AsyncClient.delete)
    list_costs = blocking(AsyncClient.list_costs)
    follow = iterating(AsyncClient.follow)
    wait = blocking(AsyncClient.wait)
    upload = blocking(AsyncClient.upload)
    upload_snapshot = blocking(AsyncClient.upload_snapshot)
    stopped_runs = blocking(AsyncClient.stopped_runs)
    dismiss = blocking(AsyncClient.dismiss)
    events = iterating(AsyncClient.events)

    list_strategies = blocking(AsyncClient.list_strategies)
    list_personas = blocking(AsyncClient.list_personas)
    list_packs = blocking(AsyncClient.list_packs)
    get_strategy = blocking(AsyncClient.get_strategy)
    get_persona = blocking(AsyncClient.get_persona)
    get_pack = blocking(AsyncClient.get_pack)
    create_strategy = blocking(AsyncClient.create_strategy)
    create_persona = blocking(AsyncClient.create_persona)
    create_pack = blocking(AsyncClient.create_pack)
    update_strategy = blocking(AsyncClient.update_strategy)
    update_persona = blocking(AsyncClient.update_persona)
    update_pack = blocking(AsyncClient.update_pack)
    list_versions = blocking(AsyncClient.list_versions)
    restore = blocking(AsyncClient.restore)
    delete_strategy = blocking(AsyncClient.delete_strategy)
    delete_persona = blocking(AsyncClient.delete_persona)
    delete_pack = blocking(AsyncClient.delete_pack)

    me = blocking(AsyncClient.me)
    mute = blocking(AsyncClient.mute)
    audit_log = blocking(AsyncClient.audit_log)
    add_org = blocking(AsyncClient.add_org)
    change_org = blocking(AsyncClient.change_org)
    list_agents = blocking(AsyncClient.list_agents)
    add_agent = blocking(AsyncClient.add_agent)
    renew_key = blocking(AsyncClient.renew_key)
    invite = blocking(AsyncClient.invite)
