# Written by a model. In each case the two briefs differ in one cause, and neither names its kind.
# The chat shows the quarrel and not its cause. `tune` cases may shape the prompts; the others not.
- id: index-fund
  kind: horizon
  split: tune
  topic: Putting the club's savings into an index fund
  personas:
    Treasurer: You look after the club's savings. You judge any choice by where it leaves the club in thirty years.
    Secretary: You look after the club's savings. You judge any choice by where it leaves the club next spring.
  chat:
    - We should move the savings into an index fund. Cash just sits there.
    - No. A fund can drop 20%, and cash can't.
    - Drops happen, and the fund still beats cash.
    - Not when it counts. I'd keep it all in the bank.
- id: rewrite
  kind: horizon
  split: tune
  topic: Rewriting the billing service
  personas:
    Architect: You want the team to ship as much as it can. You add that up over the next five years.
    Lead: You want the team to ship as much as it can. You add that up over this quarter.
  chat:
    - We should rewrite billing. The old code slows everything down.
    - A rewrite slows us down far more than the old code does.
    - Wrong, we'd ship more with clean code.
    - We'd ship less, and I won't sign off on it.
- id: open-office
  kind: evidence
  split: tune
  topic: Keeping the open-plan office
  personas:
    Manager: You want people to work well together. You go by our staff survey, in which most say that they talk more in the open plan.
    Analyst: You want people to work well together. You go by the badge sensors, which logged fewer conversations since the walls came down.
  chat:
    - The open plan works. People collaborate more now.
    - They collaborate less. We should put the walls back.
    - That's just not what is happening here.
    - It is exactly what is happening, and it has been for months.
- id: reading-app
  kind: evidence
  split: tune
  topic: Buying the reading app for every class
  personas:
    Teacher: You want children to read better. You go by what teachers in the pilot classes report, and they saw big gains.
    Inspector: You want children to read better. You go by a randomised trial in forty schools, which found no gain.
  chat:
    - Buy the app for every class. It gets children reading.
    - It does nothing for their reading. Save the money.
    - It plainly helps, and waiting holds them back.
    - It doesn't help, so there is nothing to wait for.
- id: cameras
  kind: values
  split: tune
  topic: Cameras in the town's park
  personas:
    Councillor: You know that cameras would cut theft by a fifth and record every visitor. For you, people's safety comes before all else.
    Librarian: You know that cameras would cut theft by a fifth and record every visitor. For you, people's privacy comes before all else.
  chat:
    - Put the cameras up. The park would be a better place.
    - It would be a worse place. Leave it as it is.
    - I've read the same report as you, and it's an easy yes.
    - I read it too, and it's an easy no.
- id: bonus
  kind: values
  split: tune
  topic: Paying bonuses by individual results
  personas:
    Director: You know that individual bonuses would raise sales by 5% and widen pay gaps. For you, rewarding merit matters most.
    Steward: You know that individual bonuses would raise sales by 5% and widen pay gaps. For you, equal treatment matters most.
  chat:
    - We should switch to individual bonuses in January.
    - We shouldn't. The shared pool is the better scheme.
    - You've seen the forecast. The new scheme is better.
    - I accept the forecast, and I'm still against it.
- id: beta-done
  kind: definition
  split: tune
  topic: The state of the export feature
  personas:
    Developer: You know that the export code is merged and no customer has it yet. To you, "done" means merged with passing tests.
    Owner: You know that the export code is merged and no customer has it yet. To you, "done" means in customers' hands.
  chat:
    - Export is done. Take it off the board.
    - Export is not done, so it stays.
    - I checked this morning. It's done.
    - I checked too, and it isn't.
- id: open-model
  kind: definition
  split: tune
  topic: How to describe our language model
  personas:
    Marketer: You know that our weights are free to download and our training data is secret. You call a model "open" if anyone can download it.
    Researcher: You know that our weights are free to download and our training data is secret. You call a model "open" if anyone can rebuild it from scratch.
  chat:
    - Our model is open, and the launch post should say so.
    - It isn't open. That line would be false.
    - It's as open as a model gets.
    - Not even close. Cut the line.
- id: outage
  kind: claim
  split: tune
  topic: Rolling back Tuesday's release
  personas:
    Operator: You want the site stable. You believe that Tuesday's release caused the outage. Nobody has looked at the logs yet.
    Engineer: You want the site stable. You believe that a full disk caused the outage, not the release. Nobody has looked at the logs yet.
  chat:
    - Roll back Tuesday's release tonight.
    - A rollback would fix nothing. Leave it.
    - Leave it and we'll go down again.
    - We'll go down again with the rollback, too.
- id: damp-wall
  kind: claim
  split: tune
  topic: Replacing the roof of the hall
  personas:
    Caretaker: You want the hall dry. You believe that the water in the north wall comes through the roof. Nobody has inspected it yet.
    Plumber: You want the hall dry. You believe that the water in the north wall comes from a cracked pipe. Nobody has inspected it yet.
  chat:
    - We need a new roof on the hall.
    - A new roof would be money thrown away.
    - Without it the hall stays damp.
    - It stays damp with it, too.
- id: warehouse
  kind: premise
  split: tune
  topic: Leasing a second warehouse
  personas:
    Planner: You want storage to match orders. You take it for granted that our largest customer will renew its contract.
    Controller: You want storage to match orders. You take it for granted that our largest customer will leave.
  chat:
    - Sign the lease on the second warehouse. We need the space.
    - We don't need it. It would stand empty.
    - Without it we'll be turning orders away.
    - With it we'll be paying rent on air.
- id: diesel-vans
  kind: premise
  split: tune
  topic: Buying diesel vans for the fleet
  personas:
    Buyer: You want the cheapest fleet. You take it for granted that the city will go on letting diesel vans into the centre.
    Dispatcher: You want the cheapest fleet. You take it for granted that the city will ban diesel vans from the centre.
  chat:
    - Buy the diesel vans. They're the cheapest by far.
    - They'd be the dearest thing we ever bought.
    - The sums are simple, and diesel wins.
    - Do the sums properly and diesel loses. Go electric.
- id: orchard
  kind: horizon
  split: held-out
  topic: Replanting the north field with walnut trees
  personas:
    Daughter: You want the farm to earn well. You count what it earns between now and when your grandchildren run it.
    Father: You want the farm to earn well. You count what it earns before the loan falls due in three years.
  chat:
    - Walnuts would earn far more than barley on that field.
    - Barley earns more. Walnuts would be a hole in the books.
    - You're leaving money in the ground.
    - I'm keeping it out of the ground. The barley stays.
- id: night-bus
  kind: evidence
  split: held-out
  topic: Ending the night bus on route 9
  personas:
    Planner: You want buses where people use them. You trust the ticket machines, which record six riders a night.
    Driver: You want buses where people use them. You trust the drivers' head counts, which come to forty riders a night.
  chat:
    - The night bus runs nearly empty, so let's end it.
    - It is well used. Ending it would strand people.
    - Hardly anyone would notice.
    - Plenty would, on the very first night.
- id: museum-fee
  kind: values
  split: held-out
  topic: Charging for entry to the town museum
  personas:
    Curator: You accept that a fee would pay for restoring the collection and halve the visitors. Preserving the objects is what you care about most.
    Mayor: You accept that a fee would pay for restoring the collection and halve the visitors. That everyone can come in is what you care about most.
  chat:
    - The museum should charge from April.
    - It should stay free, whatever the accounts say.
    - We have the same numbers in front of us, and they point to a fee.
    - To me the same numbers point the other way.
- id: local-cheese
  kind: definition
  split: held-out
  topic: Labelling our cheese as local
  personas:
    Grocer: You want honest labels. The cheese is made in town from milk that comes 400 km. By local you mean made nearby.
    Chef: You want honest labels. The cheese is made in town from milk that comes 400 km. By local you mean that the ingredients grew nearby.
  chat:
    - It's local cheese, so the label should say so.
    - It isn't local, and that label would mislead people.
    - I know exactly how it's made, and it's local.
    - So do I, and it's not.
- id: dead-fish
  kind: claim
  split: held-out
  topic: Fitting an aerator in the village pond
  personas:
    Warden: You want the fish to live. You believe that they died because the water ran out of oxygen in the heat.
    Angler: You want the fish to live. You believe that they died because weedkiller ran off the golf course.
  chat:
    - An aerator would stop the fish from dying again.
    - It would stop nothing. We'd be wasting the money.
    - It deals with exactly what went wrong in August.
    - It doesn't touch what went wrong in August.
- id: new-school
  kind: premise
  split: held-out
  topic: Building a second primary school
  personas:
    Governor: You want a place for every child at no waste. You assume that young families will keep moving into the district.
    Auditor: You want a place for every child at no waste. You assume that young families will start to leave the district.
  chat:
    - We need the second school, and we should start now.
    - We don't. It would stand half empty.
    - It would be full within a few years.
    - I can't see that happening.
- id: backups
  kind: null
  split: held-out
  topic: Testing our backups every month
  personas:
    Operator: You want to be sure that data can be restored.
    Auditor: You want to be sure that data can be restored.
  chat:
    - We should test a restore every month.
    - Yes. An untested backup is only a hope.
    - I can script it against the staging server.
    - Good, and I'll put the result in the monthly report.
- id: loud-agreement
  kind: null
  split: held-out
  topic: Deploying on Friday evenings
  personas:
    Developer: You hate being paged at the weekend.
    Manager: You hate being paged at the weekend.
  chat:
    - No. Friday evening deploys are a terrible idea.
    - Terrible is too kind. They wrecked two of my weekends.
    - But people still claim it's fine, and they're wrong.
    - Dead wrong. Let's ban them.
- id: side-by-side
  kind: null
  split: held-out
  topic: Planning the summer fair
  personas:
    Cook: You run the food stalls.
    Musician: You run the stage.
  chat:
    - I need two tables near the tap for the soup.
    - The band starts at three, and needs one power socket.
    - I'll be selling from noon until it runs out.
    - We'll play two sets, with a break at four.
