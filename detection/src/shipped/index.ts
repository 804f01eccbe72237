export { HASH_KEPT_MS, isTelling, Monitor, type Judgement, type ShippedEvent } from './monitor';
