declare namespace wasm_bindgen {
    /* tslint:disable */
    /* eslint-disable */
    /**
     * A call from a job to one of the callbacks that JavaScript started it with. List a new variant, or
     * a job's first use of an existing one, in `CallbackNamesByJob` in `js/bridge.d.ts`.
     */
    export type JsRequest = { sleep: Invocation<number, null> } | { locateFile: Invocation<FileQuery, FileLocation> } | { readFile: Invocation<number, Binary | null> } | { getSessionContext: Invocation<null, SessionContext> } | { claimPlanFile: Invocation<PlanFile, boolean> } | { computeField: Invocation<JsHandle, string> } | { waitForAbort: Invocation<null, null> } | { getWorkingDirectory: Invocation<null, string> } | { resolvePlanTool: Invocation<PlanToolResult, null> } | { askQuestion: Invocation<Question, QuestionResponse> } | { leavePlanMode: Invocation<null, null> } | { steerAgent: Invocation<string, null> } | { waitForAgentDisposal: Invocation<null, null> } | { waitForPlanModeExit: Invocation<null, null> } | { readChunk: Invocation<null, Binary | null> } | { writeChunk: Invocation<Binary, null> } | { writeHead: Invocation<ResponseHead, null> } | { stopAgent: Invocation<string, null> };

    /**
     * A call to `exit_plan_mode`.
     */
    export interface PlanInput {
        session: PlanSessionInfo;
        callId?: string;
        /**
         * Any value, because DSH does not validate the arguments of a tool that a plugin defines.
         */
        path?: unknown;
    }

    /**
     * A placeholder for bytes, which are passed as a `Uint8Array` outside the JSON.
     */
    export type Binary = Uint8Array;

    /**
     * A question in the format of DSH's `userQuestions` service.
     */
    export interface Question {
        id: string;
        header: string;
        question: string;
        detail: string;
        options: [QuestionOption, QuestionOption];
        intent: QuestionIntent;
    }

    /**
     * An approved call whose result is an error.
     */
    export interface FailedCall {
        approvedCall: ApprovedCall;
        /**
         * The error that the model gets.
         */
        errorMessage: string;
        /**
         * True if the tool was started, and `recheckFiles` did not stop it.
         */
        hasStarted: boolean;
        /**
         * True if a note can still be appended to the result.
         */
        acceptsNote: boolean;
    }

    /**
     * An asynchronous task that JavaScript starts with `Engine.runJob`.
     */
    export type Job = { reviewCall: Invocation<CallInput, CallDecision> } | { recheckFiles: Invocation<ApprovedCall, string | null> } | { handleFailedCall: Invocation<FailedCall, string | null> } | { recheckRules: Invocation<string, string | null> } | { findDeniedPaths: Invocation<SearchResult, string[]> } | { reviewPlan: Invocation<PlanInput, PlanToolResult | null> } | { resumePlanReview: Invocation<PlanSessionInfo, null> } | { runSlashCommand: Invocation<SlashCommand, SlashCommandResult> } | { serveHttp: Invocation<RequestHead, null> } | { serveSocket: Invocation<SocketUpgrade, null> };

    /**
     * The files in which a search found matches.
     */
    export interface SearchResult {
        /**
         * A `Call` as JSON.
         */
        callJson: string;
        paths: string[];
    }

    /**
     * The input of a job or request, and the type of its output. Only `input` is serialized.
     */
    export type Invocation<Input, Output> = { input: Input; output: Output };

    /**
     * The result of the `tools/pre-execute` listener.
     */
    export type CallDecision = { kind: "run"; note: string | null; approval: ApprovedCall | null } | { kind: "ask"; reason: string; approval: ApprovedCall | null } | { kind: "deny"; reason: string; info: RefusalInfo };

    /**
     * The state of the session that made a call, from DSH's services.
     */
    export interface SessionContext {
        cwd?: string;
        isSubagent: boolean;
        /**
         * The policy of the session that the user started, since every subagent's own policy is `never`.
         */
        rootApprovalPolicy?: string;
        sandboxMode?: string;
        toolSchema?: unknown;
    }

    /**
     * The state that JavaScript holds until the tool has run, and passes to `recheckFiles` and `handleFailedCall`.
     */
    export interface ApprovedCall {
        /**
         * `None` if DSH prompts the user itself.
         */
        approval: unknown;
        toolName: string;
        /**
         * `None` if the call is not an edit.
         */
        fileDigests: unknown;
    }

    /**
     * The tool's value, and the `text` that the model gets for it.
     */
    export interface PlanToolResult {
        delivered: boolean;
        decision: PlanStatus;
        text: string;
    }

    export interface CallInput {
        toolName: string;
        /**
         * A `Call` as JSON. The job parses it, so that an invalid call gets a specific refusal.
         */
        callJson: string;
        /**
         * The results of the mounts' predicates for this call.
         */
        predicateResults: [JsHandle, boolean][];
    }

    export interface FileLocation {
        resolvedPath: string;
        /**
         * Absent if the file does not exist.
         */
        stat?: FileStat;
    }

    export interface FileQuery {
        path: string;
        cwd: string | null;
    }

    export interface FileStat {
        type: string;
        /**
         * Absent if the backend does not report sizes.
         */
        size?: number;
        version: string;
    }

    export interface GateOptions {
        token: string;
        home: string | null;
        dshHome: string;
    }

    export interface PlanFile {
        path: string;
        isNew: boolean;
    }

    export interface PlanSessionInfo {
        sessionId: string;
        isPlanning: boolean;
    }

    export interface QuestionAnswer {
        id: string;
        /**
         * The labels of the selected options.
         */
        selected: string[];
        /**
         * Text that the user typed.
         */
        custom?: string;
    }

    export interface QuestionIntent {
        kind: string;
        /**
         * The label of the option that approves.
         */
        approve: string;
    }

    export interface QuestionOption {
        label: string;
    }

    export interface RefusalInfo {
        code: string;
        name: string;
    }

    export interface RequestHead {
        method: string;
        url: string;
        /**
         * Alternating names and values.
         */
        headers: string[];
        peerAddress?: string;
    }

    export interface ResponseHead {
        status: number;
        /**
         * Alternating names and values.
         */
        headers: string[];
    }

    export interface SlashCommand {
        name: string;
        switch: 'editEnabled' | 'bashEnabled' | 'planEnabled';
        argument: string;
    }

    export interface SocketUpgrade {
        head: RequestHead;
        /**
         * The problems that JavaScript found. The page shows them after those of the configuration.
         */
        problems: SetupProblem[];
    }

    export type JsHandle = number;

    export type PlanStatus = "pending" | "approved";

    export type QuestionResponse = { answers: QuestionAnswer[] } | "noService" | "dismissed";

    export type SetupProblem = { kind: "slashCommandsUnavailable"; message: string } | { kind: "editPluginInstalled"; plugin: string } | { kind: "planPluginInstalled"; plugin: string };

    export type SlashCommandResult = { kind: "success"; text: string } | { kind: "error"; text: string };


    /**
     * The module's only export. No method throws, so JavaScript treats any exception as a trap.
     */
    export class Gate {
        free(): void;
        [Symbol.dispose](): void;
        /**
         * Returns the mount's id, or `undefined` if its matcher is invalid.
         */
        addMount(mount_json: string): number | undefined;
        /**
         * Appends the rules for plan files to DSH's plan mode `prompt`. Nothing is removed, since a deployment can customize it.
         */
        amendPlanPrompt(prompt: string, today: string): string;
        /**
         * Withdraws the pending requests, ends every stream and removes the mounts.
         */
        close(): void;
        getEndpoint(): string;
        /**
         * Returns the tool's name, description and parameters as JSON, or `undefined` while plan review is off.
         */
        getPlanToolDefinition(): string | undefined;
        handleTimer(): void;
        listMounts(): string;
        listPendingRequests(): string;
        /**
         * Logs each `SetupProblem` in a JSON array.
         */
        logSetupProblems(problems_json: string): void;
        /**
         * Returns whether a call to `tool_name` needs a `reviewCall` job. A number is the handle of a
         * predicate that the caller must evaluate first, and add to the results as `[handle, result]`.
         */
        matchTool(tool_name: string, predicate_results_json: string): boolean | number;
        constructor(bindings: import('../host/dsh/js/engine.js').NodeBindings, options_json: string, config_json: string);
        /**
         * Runs every job until it blocks. JavaScript calls this after each other method.
         */
        pollJobs(): void;
        rejectRequest(job_id: number, request_id: number, message: string): void;
        removeJob(job_id: number): void;
        /**
         * Returns the ids of the removed mounts.
         */
        removeMatchingMounts(matcher_json: string): Uint32Array;
        removeMount(mount_id: number): void;
        resolveRequest(job_id: number, request_id: number, output: string | Uint8Array): void;
        setTrustedHosts(hosts: string[]): void;
        startJob(job_id: number, job_json: string): void;
    }

}
declare type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

declare interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_gate_free: (a: number, b: number) => void;
    readonly gate_addMount: (a: number, b: number, c: number) => number;
    readonly gate_amendPlanPrompt: (a: number, b: number, c: number, d: number, e: number) => [number, number];
    readonly gate_close: (a: number) => void;
    readonly gate_getEndpoint: (a: number) => [number, number];
    readonly gate_getPlanToolDefinition: (a: number) => [number, number];
    readonly gate_handleTimer: (a: number) => void;
    readonly gate_listMounts: (a: number) => [number, number];
    readonly gate_listPendingRequests: (a: number) => [number, number];
    readonly gate_logSetupProblems: (a: number, b: number, c: number) => void;
    readonly gate_matchTool: (a: number, b: number, c: number, d: number, e: number) => any;
    readonly gate_new: (a: any, b: number, c: number, d: number, e: number) => number;
    readonly gate_pollJobs: (a: number) => void;
    readonly gate_rejectRequest: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly gate_removeJob: (a: number, b: number) => void;
    readonly gate_removeMatchingMounts: (a: number, b: number, c: number) => [number, number];
    readonly gate_removeMount: (a: number, b: number) => void;
    readonly gate_resolveRequest: (a: number, b: number, c: number, d: any) => void;
    readonly gate_setTrustedHosts: (a: number, b: number, c: number) => void;
    readonly gate_startJob: (a: number, b: number, c: number, d: number) => void;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_drop_slice: (a: number, b: number) => void;
    readonly __wbindgen_start: () => void;
}

declare type SyncInitInput = BufferSource | WebAssembly.Module;

declare namespace wasm_bindgen {
    /**
     * Instantiates the given `module`, which can either be bytes or
     * a precompiled `WebAssembly.Module`.
     *
     * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
     *
     * @returns {InitOutput}
     */
    export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;
}

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
declare function wasm_bindgen (module_or_path?: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;

export function createGlue(): typeof wasm_bindgen;
