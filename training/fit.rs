//! Fits the scorer: a softmax over each case's candidates and "none of them", by Adam, with dropout and averaging.

use selectord::internals::{
    FEATURES, Features,
    scorer::{Scorer, Units, WIDTH},
};

/// Below this, the best candidate is likelier wrong than right.
pub const LOWEST_THRESHOLD: f32 = 0.5;
const SEED: u64 = 1;
const EPOCHS: usize = 14;
/// The weights of the epochs from this one on are averaged.
const AVERAGED_FROM: usize = 5;
const BATCH: usize = 48;
const RATE: f32 = 0.004;
const DECAY: f32 = 0.03;
const DROPOUT: f32 = 0.25;
/// So that the scorer does not lean on words that a new description lacks.
const WORD_DROPOUT: f32 = 0.5;

pub struct Example {
    /// Each candidate's features that are not zero, then the bias, and whether it is right.
    rows: Vec<(Vec<(usize, f32)>, bool)>,
    /// The description's words, by their place in the vocabulary.
    pub words: Vec<usize>,
    pub weight: f32,
    /// The right candidates are twins, which are to share their probability evenly.
    pub is_split: bool,
}

impl Example {
    pub fn new(rows: impl Iterator<Item = (Features, bool)>, weight: f32) -> Self {
        let sparse = |features: Features| {
            features.0.into_iter().chain([1.0]).enumerate().filter(|(_, value)| *value != 0.0).collect()
        };
        let rows = rows.map(|(features, is_right)| (sparse(features), is_right)).collect();
        Self { rows, words: Vec::new(), weight, is_split: false }
    }
}

/// The inputs' rows, then the bias, then the output, then the words.
type Weights = Vec<Units>;
const OUTPUT: usize = FEATURES.len() + 1;
const WORDS: usize = OUTPUT + 1;

fn add(sum: &mut Units, row: &Units, times: f32) {
    sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * times);
}

pub fn fit(examples: &[&Example], vocabulary: &[String]) -> Scorer {
    let zeros = || vec![[0.0; WIDTH]; WORDS + vocabulary.len()];
    let mut random = fastrand::Rng::with_seed(SEED);
    let mut weights = zeros();
    weights[..WORDS].iter_mut().flatten().for_each(|weight| *weight = (random.f32() - 0.5) * 0.4);
    weights[OUTPUT][0] = 1.0;
    let (mut mean, mut variance, mut average) = (zeros(), zeros(), zeros());
    let (mut order, mut steps) = (examples.to_vec(), 0);
    for epoch in 0..EPOCHS {
        random.shuffle(&mut order);
        for batch in order.chunks(BATCH) {
            let mut gradient = zeros();
            batch.iter().for_each(|example| descend(example, &weights, &mut gradient, &mut random));
            steps += 1;
            let rate = RATE * (1.0 - 0.999f32.powi(steps)).sqrt() / (1.0 - 0.9f32.powi(steps));
            let moments = mean.as_flattened_mut().iter_mut().zip(variance.as_flattened_mut());
            for ((weight, slope), (mean, variance)) in
                weights.as_flattened_mut().iter_mut().zip(gradient.as_flattened()).zip(moments)
            {
                *mean += 0.1 * (slope - *mean) + 1e-20;
                *variance += 0.001 * (slope * slope - *variance) + 1e-20;
                *weight -= rate * *mean / (variance.sqrt() + 1e-3) + RATE * DECAY * *weight;
            }
        }
        if epoch >= AVERAGED_FROM {
            average
                .iter_mut()
                .zip(&weights)
                .for_each(|(sum, row)| add(sum, row, 1.0 / (EPOCHS - AVERAGED_FROM) as f32));
        }
    }
    Scorer {
        inputs: average[..FEATURES.len()].to_vec(),
        words: vocabulary.iter().cloned().zip(average[WORDS..].iter().copied()).collect(),
        bias: average[OUTPUT - 1],
        output: average[OUTPUT],
        threshold: LOWEST_THRESHOLD,
        stamp: String::new(),
    }
}

/// Adds the gradient of minus the log of the right candidates' probability.
fn descend(example: &Example, weights: &Weights, gradient: &mut Weights, random: &mut fastrand::Rng) {
    let kept: Units =
        std::array::from_fn(|unit| if unit == 0 { 1.0 } else { f32::from(random.f32() > DROPOUT) / (1.0 - DROPOUT) });
    let words: Vec<usize> =
        example.words.iter().map(|word| WORDS + word).filter(|_| random.f32() > WORD_DROPOUT).collect();
    let mut reading = [0.0; WIDTH];
    words.iter().for_each(|&at| add(&mut reading, &weights[at], 1.0));
    let forward = |(row, _): &(Vec<(usize, f32)>, bool)| {
        let mut units = reading;
        row.iter().for_each(|&(at, value)| add(&mut units, &weights[at], value));
        let open: Units = std::array::from_fn(|unit| kept[unit] * f32::from(unit == 0 || units[unit] > 0.0));
        units.iter_mut().zip(open).for_each(|(unit, open)| *unit *= open);
        let score: f32 = units.iter().zip(weights[OUTPUT]).map(|(unit, weight)| unit * weight).sum();
        (units, open, score.clamp(-40.0, 40.0).exp())
    };
    let passes: Vec<_> = example.rows.iter().map(forward).collect();
    let total = 1.0 + passes.iter().map(|pass| pass.2).sum::<f32>();
    let right: f32 = passes.iter().zip(&example.rows).filter(|(_, row)| row.1).map(|(pass, _)| pass.2).sum();
    let twins = example.rows.iter().filter(|row| row.1).count() as f32;
    for ((units, open, odds), (row, is_right)) in passes.iter().zip(&example.rows) {
        let wanted = if example.is_split { 1.0 / twins } else { odds / right };
        let slope = example.weight * (odds / total - if *is_right { wanted } else { 0.0 });
        if slope.abs() > 1e-4 {
            add(&mut gradient[OUTPUT], units, slope);
            let back: Units = std::array::from_fn(|unit| open[unit] * weights[OUTPUT][unit] * slope);
            row.iter().for_each(|&(at, value)| add(&mut gradient[at], &back, value));
            words.iter().for_each(|&at| add(&mut gradient[at], &back, 1.0));
        }
    }
}
