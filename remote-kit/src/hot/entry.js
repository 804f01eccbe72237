// What a remote exposes under `npm run dev`. The preset points the alias at its `src/remote`.
import remote from 'redoubt-hot-remote';
import { hotRemote } from './hot-remote';

const { exposed, replace, fail } = hotRemote(remote);

// Webpack has updated the import by the time that it calls back.
import.meta.webpackHot.accept('redoubt-hot-remote', () => replace(remote), fail);

export default exposed;
