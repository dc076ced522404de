// Types the jobs and callbacks of the wasm module, from the declarations that `src/bridge.rs` generates.
import type { wasm_bindgen as Wasm } from '../../../dist/host.js'

export type { Wasm }

/** Converts a union of single-property objects, which is how serde encodes an enum, to one object type. */
type MergeVariants<Union> = (Union extends unknown ? (variant: Union) => void : never) extends (merged: infer Merged) => void ? Merged : never

type Jobs = MergeVariants<Wasm.Job>
type Requests = MergeVariants<Wasm.JsRequest>

export type JobName = keyof Jobs
export type JobInput<Name extends JobName> = Jobs[Name]['input']
export type JobOutput<Name extends JobName> = Jobs[Name]['output']

/** The engine encodes `undefined` as `null`. */
type CallbackResult<Output> = Output | (null extends Output ? void : never)

/** One callback for each `JsRequest`. `signal` aborts when the job ends. */
export type Callbacks = {
  [Name in keyof Requests]: (
    input: Requests[Name]['input'],
    signal: AbortSignal,
  ) => CallbackResult<Requests[Name]['output']> | Promise<CallbackResult<Requests[Name]['output']>>
}

/** The engine supplies these to every job. */
export type EngineCallbackName = 'sleep'
export type FileCallbackName = 'locateFile' | 'readFile'
export type PlanCallbackName =
  | FileCallbackName
  | 'getWorkingDirectory'
  | 'leavePlanMode'
  | 'steerAgent'
  | 'waitForAgentDisposal'
  | 'waitForPlanModeExit'

/** The requests that each job may send. */
interface CallbackNamesByJob {
  reviewCall: FileCallbackName | 'getSessionContext' | 'claimPlanFile' | 'computeField' | 'waitForAbort'
  recheckFiles: FileCallbackName
  handleFailedCall: FileCallbackName
  recheckRules: FileCallbackName | 'getSessionContext'
  findDeniedPaths: FileCallbackName | 'getSessionContext'
  reviewPlan: PlanCallbackName | 'resolvePlanTool' | 'askQuestion'
  resumePlanReview: PlanCallbackName
  runSlashCommand: never
  serveHttp: 'readChunk' | 'writeChunk' | 'writeHead' | 'stopAgent'
  serveSocket: 'readChunk' | 'writeChunk'
}

export type JobCallbacks<Name extends JobName> = Pick<Callbacks, CallbackNamesByJob[Name]>

type AssertNever<Union extends never> = Union

/** Fails to compile if a `JsRequest` belongs to no job, or if `CallbackNamesByJob` lists a job that Rust lacks. */
export type UnmatchedNames = AssertNever<
  Exclude<keyof Requests, CallbackNamesByJob[JobName] | EngineCallbackName> | Exclude<keyof CallbackNamesByJob, JobName>
>
