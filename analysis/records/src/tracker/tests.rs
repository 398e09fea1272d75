use std::collections::BTreeSet;

use super::{Changes, Dependency, Dependents, Query, QueryKind};
use crate::store::{Id, RecordId};

/// Many rounds, so that garbage is collected too.
#[test]
fn dependents_agree_with_a_set_of_reads() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut dependents, mut reads) = (Dependents::default(), BTreeSet::new());
    let narrow = QueryKind::of_table(0);
    for _ in 0..500 {
        let mut shards = [dependents.lend(), dependents.lend()];
        shards[0].add_field(Dependency::AllFields, narrow);
        for _ in 0..10 {
            let kind = QueryKind::of_table(random.usize(..3));
            let query = Query { kind, subject: random.u32(..4) };
            let record = RecordId::from_raw(random.u32(..8));
            shards[random.usize(..2)].add(Dependency::Record(record), query);
            reads.insert((record, query));
        }
        shards.into_iter().for_each(|shard| dependents.give_back(shard));

        let (record, is_edit) = (RecordId::from_raw(random.u32(..8)), random.bool());
        let mut changes = Changes::default();
        match is_edit {
            true => _ = changes.edited.insert(vec![Dependency::AllFields], vec![record]),
            false => changes.dependencies.push(Dependency::Record(record)),
        }
        let affected =
            reads.extract_if(.., |it| it.0 == record && (!is_edit || it.1.kind == narrow));
        let expected = BTreeSet::from_iter(affected.map(|(_, query)| query));
        let mut outdated = BTreeSet::new();
        dependents.outdate(&changes, |query| outdated.insert(query));
        assert_eq!(outdated, expected);
    }
}
