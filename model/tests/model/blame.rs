//! The answer names whoever is in a framework's way, and nobody else.

use crate::tiny::{assert_says, tiny, watched};

const ITS_SCHEDULER: &[&str] = &["cause is in its scheduler", "must revive", "restart it", "No rule of the allocator"];

#[test]
fn a_limit_is_blamed_for_the_useless_offers_that_a_scheduler_declines() {
    for filters in [0, 1] {
        let cluster = watched(45, |at| {
            let declined = if filters == 0 { 9 + at } else { 9 };
            format!(
                "agent a1 cpus:8;mem:8192
                 role web limit=cpus:2 filters={filters}
                 framework shop web sent={} accepted=1 declined={declined}
                 task shop login a1 cpus:2;mem:64",
                declined + 1
            )
        });
        let title = "shop gets no offer that could start a task, as role web is at its limit.";
        assert_says(&cluster.answer("shop"), &[title, "limit of 2 CPU"], ITS_SCHEDULER);
        assert_eq!(cluster.kinds(), ["quota_limit"]);
    }
}

#[test]
fn so_is_a_limit_that_leaves_less_than_any_of_its_tasks_takes() {
    let cluster = |declined| {
        format!(
            "agent a1 cpus:8;mem:8192
             role web limit=cpus:2.5
             framework shop web sent={declined} declined={declined}
             task shop login a1 cpus:1;mem:64 copies=2"
        )
    };
    let refusing = tiny(&cluster(9));
    assert_says(
        &refusing.answer("shop"),
        &["only 0.5 CPU left", "less CPU than any of its tasks takes"],
        ITS_SCHEDULER,
    );
    assert_eq!(refusing.kinds(), ["quota_limit"]);
    assert_eq!(tiny(&cluster(0)).kinds(), [""; 0]);
}

#[test]
fn another_roles_guarantee_is_named() {
    let cluster = tiny(
        "agent a1 cpus:8;mem:8192
         role analytics guarantee=cpus:8
         framework etl analytics suppressed=1
         framework shop web sent=9 declined=9",
    );
    assert_says(&cluster.answer("shop"), &["as CPU is kept back for the guarantee of analytics."], ITS_SCHEDULER);
    assert_says(&cluster.said_of("useless_offers"), &["analytics's guarantee"], &[]);
}

#[test]
fn a_few_reservations_do_not_hide_a_limit() {
    let cluster = tiny(
        "agent a1 cpus:8;mem:8192
         agent a2 cpus:8;mem:8192
         agent a3 cpus(web):1;mem:8192
         role web limit=cpus:3
         framework shop web sent=9 declined=9
         task shop login a1 cpus:4;mem:64",
    );
    assert_says(&cluster.answer("shop"), &["on only 1 of its 3 agents, as role web is at its limit"], ITS_SCHEDULER);
    assert_says(&cluster.said_of("quota_limit"), &["2 of its 3 offers could start no task"], &[]);
}

#[test]
fn full_agents_are_blamed_and_so_is_the_role_that_fills_them() {
    let cluster = tiny(
        "agent a1 cpus:12;mem:8192
         role dev weight=1
         role prod weight=3
         framework jobs dev suppressed=1
         framework shop prod sent=9 declined=9
         task jobs crunch a1 cpus:12;mem:64",
    );
    assert_says(&cluster.answer("shop"), &["have no CPU free"], ITS_SCHEDULER);
    assert_says(&cluster.said_of("useless_offers"), &["dev has 100% of the CPU, where its weight is 25%"], &[]);
}

#[test]
fn a_scheduler_is_blamed_when_it_was_offered_something_useful() {
    let cluster = tiny("agent a1 cpus:8;mem:8192 \n framework shop web sent=9 declined=9");
    assert_says(&cluster.answer("shop"), &["the cause is in its scheduler"], &[]);
}

#[test]
fn filters_that_accepts_leave_do_not_excuse_a_hoarder() {
    let cluster = watched(50, |_| {
        "agent a1 cpus:8;mem:8192
         agent a2 cpus:8;mem:8192
         role batch filters=2
         framework spark batch sent=6 accepted=6
         framework hoarder other sent=2
         offer hoarder a1 cpus:8;mem:8192
         offer hoarder a2 cpus:8;mem:8192"
            .to_owned()
    });
    assert_says(&cluster.answer("spark"), &["as hoarder keeps all 2 agents from it"], &["declined all", "must revive"]);
    assert_eq!(cluster.kinds(), ["offers_held"]);
}

#[test]
fn an_offer_timeout_is_named() {
    let lines = |flags, counts| format!("master {flags} \n agent a1 cpus:4;mem:4096 \n framework slow web {counts}");
    let never_in_time =
        tiny(&(lines("offer_timeout=3secs", "sent=6 rescinded=5") + "\n offer slow a1 cpus:4;mem:4096"));
    assert_says(&never_in_time.answer("slow"), &["--offer_timeout of 3 s", "5 of 6 offers"], &["restart it"]);
    assert_eq!(never_in_time.kinds(), ["offers_time_out"]);

    let late_launches = lines("offer_timeout=3secs", "sent=20 declined=15 rescinded=5")
        + "\n metric master/frameworks/slow/slow/calls/accept 5";
    assert_eq!(tiny(&late_launches).kinds(), ["offers_time_out"]);
    assert_eq!(tiny(&lines("offer_timeout=3secs", "sent=20 accepted=15 rescinded=5")).kinds(), [""; 0]);
    assert_eq!(tiny(&lines("", "sent=6 rescinded=6")).kinds(), [""; 0]);
}

#[test]
fn offers_to_roles_with_quota_take_the_ports() {
    let cluster = watched(30, |at| {
        format!(
            "agent a1 cpus:8;mem:8192;ports:31000-32000
             role small guarantee=cpus:1 limit=cpus:1
             framework tiny small sent={0} declined={at}
             framework web web sent={0} declined={0}
             offer tiny a1 cpus:1;mem:64;ports:31000-32000 id=o{at}",
            at + 1
        )
    });
    assert_says(
        &cluster.answer("web"),
        &["have no ports, as offers to the roles with quota", "on offer to tiny"],
        ITS_SCHEDULER,
    );
}

#[test]
fn the_constraint_that_no_agent_passes_is_named() {
    let cluster = tiny("agent a1 cpus:1;mem:64 tier:gold rack:r1 \n framework shop web where=rack==r1&tier==gild");
    assert_says(&cluster.answer("shop"), &["exclude every one. No agent passes tier == gild."], &["rack"]);
}

#[test]
fn an_offer_need_not_hold_what_its_tasks_do_without() {
    let beside_executor = tiny(
        "agent a1 cpus:4;mem:1024
         agent a2 cpus:4;mem:64
         framework spark batch
         framework other batch suppressed=1
         executor spark runner a1 mem:1024
         task spark part a1 cpus:1 executor=runner
         task other filler a2 cpus:1;mem:64",
    );
    assert_eq!(beside_executor.kinds(), [""; 0]);
    let explanation = beside_executor.explanation("spark");
    let flaws: Vec<_> = explanation.open().iter().map(|agent| explanation.flaw(agent)).collect();
    assert_eq!(flaws, [None, Some("CPU but no memory")]);

    let licences_only = tiny(
        "master min_allocatable_resources=licences:1
         agent a1 licences:4
         framework render web
         task render frame a1 licences:1",
    );
    assert_eq!(licences_only.kinds(), [""; 0]);
}
