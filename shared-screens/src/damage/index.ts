export { Damage } from './Damage';
export { DamageLink } from './DamageLink';
