//! A moment is a few named texts, each a row of pieces. It is stored as the pieces that are new, and a layout that
//! says where those and the last moment's pieces go.

mod layout;
mod reader;
mod writer;

pub use reader::{MOST_BYTES, Reader};
pub use writer::{Delta, Outline, Writer};

#[cfg(test)]
mod tests {
    use super::layout::{Layout, Run};
    use super::*;
    use crate::error::Error;
    use crate::packing::{Effort, pack};
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    fn run() -> impl Strategy<Value = Run> {
        let kept = (prop_oneof![-4..4_i64, any::<i64>()], 0..4_u32).prop_map(|(skip, count)| Run::Kept { skip, count });
        prop_oneof![kept, prop_oneof![0..4_u32, any::<u32>()].prop_map(|count| Run::New { count })]
    }

    #[test]
    fn a_chain_whose_texts_together_pass_the_bound_is_refused_before_any_is_unpacked() {
        let layout = Layout { lengths: vec![1 << 31; (MOST_BYTES >> 32) as usize], ..Layout::default() };
        let (layout, mut reader) = (pack(&postcard::to_allocvec(&layout).unwrap()).unwrap(), Reader::default());
        assert_eq!([(); 3].map(|()| reader.add(&layout, Vec::new()).is_ok()), [true, true, false]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn each_moment_reads_back_as_it_was_written(moments in vec(vec("[ab]{0,3}", 0..30), 1..6)) {
            let (mut outline, mut reader) = (Outline::default(), Reader::default());
            for (fingerprint, pieces) in (0..).zip(&moments) {
                let mut writer = Writer::after(outline, Effort::Quick).unwrap();
                for (name, fingerprint, pieces) in [("moving", fingerprint, pieces), ("still", 0, &moments[0])] {
                    writer.part(name, fingerprint, |take| {
                        pieces.iter().for_each(|piece| take(piece.as_bytes()));
                        Ok::<_, ()>(())
                    });
                }
                let delta;
                (delta, outline) = writer.finish().unwrap();
                reader.add(&delta.layout, delta.text).unwrap();
            }
            let texts: Vec<_> = reader.finish().unwrap().into_iter().map(|(_, text)| text).collect();
            prop_assert_eq!(texts, [moments.last().unwrap().concat(), moments[0].concat()]);
        }

        #[test]
        fn a_forged_layout_gives_texts_or_an_error(
            layouts in vec((0..5_u32, vec(run(), 0..3), vec(0..3_u32, 0..4)), 1..4),
        ) {
            let mut reader = Reader::default();
            let added = layouts.into_iter().try_for_each(|(count, runs, lengths)| {
                let layout = Layout { parts: vec![("part".to_owned(), count)], runs, lengths };
                reader.add(&pack(&postcard::to_allocvec(&layout).unwrap()).unwrap(), pack(b"abc").unwrap())
            });
            match added.and_then(|()| reader.finish()) {
                Ok(texts) => prop_assert!(texts[0].1.chars().all(|letter| "abc".contains(letter))),
                Err(error) => prop_assert!(matches!(error, Error::Damaged(_))),
            }
        }
    }
}
