import { eachEnclosing, PROFILER_STEP } from "../input/trace-spans.js";
import type { Site } from "../model/timeline.js";
import type { DetailedTrace, Span } from "../model/trace.js";
import { groupBy, present, rankBy, sum } from "../support/collections.js";
import type { HostBeat } from "./beat.js";

const SAMPLES = 200;
const MOST_SITES = 3;
/** Of the samples, for any site but the first. */
const LEAST_SHARE = 0.15;

const GOLDEN_FRACTION = 0.618;

const PYTHON_FUNCTION = /^(.*)\(\d+\): (.*)$/;
/** A trace gives paths from the folder of installed packages, so it cannot tell a library by where it lies. */
const LIBRARY =
  /^(?:<|(?:torch\w*|triton|numpy|scipy|pandas|sklearn|PIL|cv2|cupy|tqdm|json|re|logging|collections|multiprocessing|concurrent|asyncio|importlib)[\\/]|(?:…\/)?(?:threading|queue|selectors|contextlib|functools|typing|copy|random|pickle|runpy|gzip|socket|enum|abc|os|c[a-z\d]{40,})\.py$)/;
/** These only pass a call on. */
const WRAPPER = /^(?:next|iter|__call__|_call_impl|_wrapped_call_impl|decorate_context|wrapper|inner|nn\.Module: .*)$/;
/** In these a thread does nothing until a timer, a socket or another thread wakes it. */
const SLEEP =
  /^(?:(?:u|nano|clock_nano)?sleep|p?select|p?poll|epoll_p?wait|accept4?|recv(?:from|msg|_into)?|acquire|futex|(?:sem|pthread_cond)_\w*wait)$/;

interface Sample extends Pick<Span, "start" | "thread"> {
  beat: HostBeat;
  operator?: string | undefined;
  callee?: string | undefined;
  function?: string | undefined;
  range?: string | undefined;
  sleepsIn?: string | undefined;
}

function isOwn({ name }: Span): boolean {
  const [, file, bare = ""] = PYTHON_FUNCTION.exec(name) ?? [];
  return file !== undefined && !LIBRARY.test(file) && !/^<(?:\w+comp|genexpr)>$/.test(bare);
}

/** As a sampling profiler would: instants spread evenly over the beats' time, on each thread that may have been at work. */
function sampled(beats: HostBeat[], weight: (beat: HostBeat) => number): Sample[][] {
  const spacing = sum(beats.map(weight)) / SAMPLES;
  const samples: Sample[][] = [];
  let [passed, due] = [0, spacing / 2];
  for (const beat of spacing > 0 ? beats : []) {
    const { start, end, threads } = beat;
    while (due < passed + weight(beat)) {
      const time = start + ((end - start) * (due - passed)) / weight(beat);
      samples.push(threads.map((thread) => ({ start: time, thread, beat })));
      // An even stride would fall in step with the program's loops.
      due = (samples.length + ((samples.length * GOLDEN_FRACTION) % 1)) * spacing;
    }
    passed += weight(beat);
  }
  return samples;
}

function commonest<T>(items: T[], key: (item: T) => unknown): T[][] {
  const groups = rankBy([...groupBy(items, key).values()], ({ length }) => length);
  return groups.filter(({ length }, at) => at === 0 || length >= LEAST_SHARE * items.length).slice(0, MOST_SITES);
}

/** Where in the host's code these beats spend their time. */
export function sitesOf(
  trace: DetailedTrace,
  stepRange: string | null,
  beats: HostBeat[],
  weight = (beat: HostBeat): number => beat.ns,
): Site[] {
  const samples = sampled(beats, weight);
  const all = samples.flat().sort((a, b) => a.start - b.start);
  eachEnclosing(trace.operators, all, (sample, open) => {
    sample.operator = (open.find(({ name }) => name.startsWith("aten::")) ?? open.at(-1))?.name;
  });
  eachEnclosing(trace.ranges, all, (sample, open) => {
    const names = open.map(({ name }) => name).filter((name) => !PROFILER_STEP.test(name));
    const range = names.at(-1);
    // A range that counts its repeats is one place.
    sample.range = range?.replace(/(?<=[ #_=-])\d+$/, "N");
    if (sample.range === stepRange) sample.range = undefined;
  });
  eachEnclosing(trace.functions, all, (sample, open) => {
    // A function that does nothing else is the one to change, whichever of its helpers is running.
    const whole = open.findIndex(
      (span) => span.start >= sample.beat.start && span.end <= sample.beat.end && isOwn(span),
    );
    const own = whole >= 0 ? whole : open.findLastIndex(isOwn);
    sample.function = open[own]?.name;
    const called = open.slice(own + 1).map(({ name }) => PYTHON_FUNCTION.exec(name)?.[2] ?? name);
    // Without Python's stacks these are the system's calls, which say nothing about a call of CUDA's around them.
    if (trace.hasStacks || !sample.beat.call) sample.callee = called.find((name) => !WRAPPER.test(name));
    const isAsleep = !sample.operator && !sample.beat.call && SLEEP.test(called.at(-1) ?? "");
    if (isAsleep && !isOwn(open.at(-1) as Span)) sample.sleepsIn = called.at(-1);
  });
  const known = samples.map((one) => one.find((at) => at.operator ?? at.function ?? at.range ?? at.callee) ?? one[0]);
  const places = commonest(present(known), (sample) => `${sample.function} ${sample.range}`);
  // A range around them all tells the functions no further apart.
  const isShared = places.length > 1 && places.every(([one]) => one?.function && one.range === places[0]?.[0]?.range);
  return places.flatMap((same) => {
    const nameOf = ({ operator, callee, beat }: Sample): string | undefined => operator ?? callee ?? beat.call?.name;
    const names = present(commonest(same, nameOf).map(([sample]) => sample && nameOf(sample)));
    const place = { function: same[0]?.function ?? null, range: isShared ? null : (same[0]?.range ?? null) };
    const share = (100 * same.length) / samples.length;
    const sleepsIn = commonest(same, (sample) => sample.sleepsIn)[0]?.[0]?.sleepsIn;
    return names.length > 0 || place.function || place.range ? { names, ...place, share, sleepsIn } : [];
  });
}
