declare namespace wasm_bindgen {
    /* tslint:disable */
    /* eslint-disable */
    /**
     * The `ReadableStreamType` enum.
     *
     * *This API requires the following crate features to be activated: `ReadableStreamType`*
     */

    export type ReadableStreamType = "bytes";

    export interface PageCallbacks {
        /** Called on every connection attempt. Without it, requests come from `setRequest`. */
        getChannel?(): { endpoint: string, token: string } | undefined
        onTokenRefused?(): void
        /** Excludes the requests of every session except the one passed to `setSession`. */
        onlySession?: boolean
        describeSession?(id: string): { title?: string, subagent?: boolean, parent?: string } | undefined
        openSession?(id: string): void
        /** Present if the panel replaces a composer. A rejection is shown on the card. */
        stopSession?(sessionId: string): Promise<void>
        /** Starts a sibling session with a first message. If present, a plan can be approved into a new session. */
        startSession?(sessionId: string, message: string): Promise<void>
        /** Offered after `setCanOpenFiles(true)`. A rejection is shown on the card. */
        openFile?(path: string): Promise<void>
        /** Called after the focus returns to a text input of the page, whose editor may track its own caret. */
        restoreCaret?(input: HTMLElement): void
        /** Receives the decision on a request from `setRequest`, as the JSON of an uplink message. */
        sendDecision?(message: string): void
        /** Navigates to the page that calls `mountSettings`. */
        openSettings?(): void
        getReviewPageUrl?(): string | undefined
        /** Called when the reviewer switches the language of the review page. */
        chooseLanguage?(tag: string): void
    }



    /**
     * Connects to the host on construction, and stays connected until it and all of its handles are
     * freed. Bindings with the same channel share one socket.
     */
    export class Binding {
        free(): void;
        [Symbol.dispose](): void;
        /**
         * Mounts the composer input if `focused_element`, the composer's focused element, is a text input.
         * `write_text` receives the input's whole text, which replaces that of its previous call.
         */
        mountComposerInput(root: ShadowRoot, focused_element: HTMLElement, write_text: (text: string) => void): Handle | undefined;
        /**
         * Mounts the review page, which also sets the document's title and handles its shortcuts.
         */
        mountInbox(root: ShadowRoot): Handle;
        mountNotice(root: ShadowRoot): Handle;
        mountPanel(root: ShadowRoot): Handle;
        /**
         * Mounts the status lines of ended plans. A page with a `startSession` callback must call this.
         */
        mountPlanStatus(root: ShadowRoot): Handle;
        mountProblems(root: ShadowRoot): Handle;
        mountRules(root: ShadowRoot): Handle;
        /**
         * Mounts links to the settings, for a page that mounts those elsewhere. The `openSettings`
         * callback navigates there.
         */
        mountSettingsLinks(root: ShadowRoot): Handle;
        /**
         * Mounts the settings. Their link to the review page comes from the `getReviewPageUrl` callback.
         */
        mountSettings(root: ShadowRoot): Handle;
        constructor(callbacks: PageCallbacks);
        /**
         * Signals that the results of the `describeSession` callback have changed.
         */
        notifySessionsChanged(): void;
        setCanOpenFiles(can_open_files: boolean): void;
        setLanguage(tag: string): void;
        /**
         * Sets the request of a panel that has no channel; see [`PackedRequest`] for the format.
         */
        setRequest(json: string | null | undefined, texts: string[]): void;
        /**
         * Sets the id of the session that the page displays.
         */
        setSession(id?: string | null): void;
        /**
         * Calls `listener` with whether the panel has a request to show, immediately and after every
         * change.
         */
        watchActiveRequest(listener: (hasRequest: boolean) => void): Handle;
        /**
         * Calls `listener` with the badges by session id, immediately and after every change.
         */
        watchBadges(listener: (badges: Map<string, 'call' | 'plan'>) => void): Handle;
    }

    /**
     * A mounted view or a registered listener. `free()` removes it.
     */
    export class Handle {
        private constructor();
        free(): void;
        [Symbol.dispose](): void;
    }

    export class IntoUnderlyingByteSource {
        private constructor();
        free(): void;
        [Symbol.dispose](): void;
        cancel(): void;
        pull(controller: ReadableByteStreamController): Promise<any>;
        start(controller: ReadableByteStreamController): void;
        readonly autoAllocateChunkSize: number;
        readonly type: ReadableStreamType;
    }

    export class IntoUnderlyingSink {
        private constructor();
        free(): void;
        [Symbol.dispose](): void;
        abort(reason: any): Promise<any>;
        close(): Promise<any>;
        write(chunk: any): Promise<any>;
    }

    export class IntoUnderlyingSource {
        private constructor();
        free(): void;
        [Symbol.dispose](): void;
        cancel(): void;
        pull(controller: ReadableStreamDefaultController): Promise<any>;
    }

    /**
     * Clears this tab's URL token if another tab has since stored a different one, which is then used.
     */
    export function clearRefusedToken(): void;

    export function getPageLanguage(): string;

    /**
     * Returns the token from the URL, else `injected_token`, else the stored token. A token that DSH
     * injects into the page is always newer than a stored one.
     */
    export function getPageToken(injected_token?: string | null): string | undefined;

}
declare type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

declare interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_binding_free: (a: number, b: number) => void;
    readonly __wbg_handle_free: (a: number, b: number) => void;
    readonly __wbg_intounderlyingbytesource_free: (a: number, b: number) => void;
    readonly __wbg_intounderlyingsink_free: (a: number, b: number) => void;
    readonly __wbg_intounderlyingsource_free: (a: number, b: number) => void;
    readonly binding_mountComposerInput: (a: number, b: any, c: any, d: any) => [number, number, number];
    readonly binding_mountInbox: (a: number, b: any) => [number, number, number];
    readonly binding_mountNotice: (a: number, b: any) => [number, number, number];
    readonly binding_mountPanel: (a: number, b: any) => [number, number, number];
    readonly binding_mountPlanStatus: (a: number, b: any) => [number, number, number];
    readonly binding_mountProblems: (a: number, b: any) => [number, number, number];
    readonly binding_mountRules: (a: number, b: any) => [number, number, number];
    readonly binding_mountSettings: (a: number, b: any) => [number, number, number];
    readonly binding_mountSettingsLinks: (a: number, b: any) => [number, number, number];
    readonly binding_new: (a: any) => number;
    readonly binding_notifySessionsChanged: (a: number) => void;
    readonly binding_setCanOpenFiles: (a: number, b: number) => void;
    readonly binding_setLanguage: (a: number, b: number, c: number) => void;
    readonly binding_setRequest: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly binding_setSession: (a: number, b: number, c: number) => void;
    readonly binding_watchActiveRequest: (a: number, b: any) => number;
    readonly binding_watchBadges: (a: number, b: any) => number;
    readonly clearRefusedToken: () => void;
    readonly getPageLanguage: () => [number, number];
    readonly getPageToken: (a: number, b: number) => [number, number];
    readonly intounderlyingbytesource_autoAllocateChunkSize: (a: number) => number;
    readonly intounderlyingbytesource_cancel: (a: number) => void;
    readonly intounderlyingbytesource_pull: (a: number, b: any) => any;
    readonly intounderlyingbytesource_start: (a: number, b: any) => void;
    readonly intounderlyingbytesource_type: (a: number) => number;
    readonly intounderlyingsink_abort: (a: number, b: any) => any;
    readonly intounderlyingsink_close: (a: number) => any;
    readonly intounderlyingsink_write: (a: number, b: any) => any;
    readonly intounderlyingsource_cancel: (a: number) => void;
    readonly intounderlyingsource_pull: (a: number, b: any) => any;
    readonly wasm_bindgen__convert__closures_____invoke__h26edc146f0a05f64: (a: number, b: number, c: any) => [number, number];
    readonly wasm_bindgen__convert__closures_____invoke__h7cbd5f3dac01345e: (a: number, b: number, c: any, d: any) => void;
    readonly wasm_bindgen__convert__closures________invoke__h2972528bd63186c0: (a: number, b: number, c: any) => void;
    readonly wasm_bindgen__convert__closures_____invoke__h3f3be9a344d3eae3: (a: number, b: number, c: any) => void;
    readonly wasm_bindgen__convert__closures_____invoke__h3f3be9a344d3eae3_34: (a: number, b: number, c: any) => void;
    readonly wasm_bindgen__convert__closures_____invoke__h3f3be9a344d3eae3_35: (a: number, b: number, c: any) => void;
    readonly wasm_bindgen__convert__closures_____invoke__h3f3be9a344d3eae3_36: (a: number, b: number, c: any) => void;
    readonly wasm_bindgen__convert__closures_____invoke__ha7257a24aa689d7a: (a: number, b: number, c: any) => void;
    readonly wasm_bindgen__convert__closures_____invoke__h0f0bd353f34f632b: (a: number, b: number) => void;
    readonly wasm_bindgen__convert__closures_____invoke__hf833a44bd2c5f39c: (a: number, b: number) => void;
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __wbindgen_destroy_closure: (a: number, b: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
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
