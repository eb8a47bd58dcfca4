import { memoised } from "../support/text.js";

/** A `free` waits for the GPU before it gives memory back. A `copy` may wait for its data, whatever memory it is in. */
type CallKind = "wait" | "free" | "allocate" | "copy" | "graph" | "launch" | "capture" | "other";

const KINDS: [RegExp, CallKind][] = [
  [/(?:Device|Stream|Event|Ctx|Thread)Synchronize/, "wait"],
  [/^(?:cuda|cuMem|hip)(?:Free|HostFree|HostUnregister|Unmap)(?!Async)/, "free"],
  [/^(?:cuda|hip)(?:Malloc|Free|Host(?:Alloc|Malloc|Register))|^cuMem(?:Alloc|Free|Host(?:Alloc|Reg))/, "allocate"],
  [/^cuMem(?:Create|Map|Release|SetAccess|Address)|MemPoolTrim/, "allocate"],
  [/Memcpy(?!.*Async)/, "copy"],
  [/GraphLaunch/, "graph"],
  [/Launch(?:Cooperative)?Kernel/, "launch"],
  [/Stream(?:Begin|End)Capture/, "capture"],
];

/** What a call of CUDA's runtime, its driver or HIP does to the host. */
export const callKind = memoised((name): CallKind => KINDS.find(([pattern]) => pattern.test(name))?.[1] ?? "other");
