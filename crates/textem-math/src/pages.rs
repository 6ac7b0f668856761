//! Kernels jump between rows, so with small pages a large table spends much of its time on page-table walks.
#![allow(unsafe_code)]

use std::alloc::{AllocError, Allocator, Global, Layout};
use std::ptr::NonNull;

const HUGE_PAGE: usize = 2 << 20;

/// On Linux, starts a large block on a huge page, and asks for such pages.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HugePages;

/// The layout that is really taken. A last page that would be half empty stays small.
fn widened(layout: Layout) -> Layout {
    let size = layout.size().max((layout.size() + HUGE_PAGE / 2) / HUGE_PAGE * HUGE_PAGE);
    let is_large = cfg!(target_os = "linux") && size >= HUGE_PAGE;
    Layout::from_size_align(size, layout.align().max(HUGE_PAGE)).ok().filter(|_| is_large).unwrap_or(layout)
}

// SAFETY: every block is the global allocator's, and is at least as large and as aligned as was asked. Its length is
// given as that which was asked, so it is freed with the layout that it was taken with.
unsafe impl Allocator for HugePages {
    fn allocate(&self, layout: Layout) -> Result<NonNull<[u8]>, AllocError> {
        let wide = widened(layout);
        let start = Global.allocate(wide)?.cast::<u8>();
        #[cfg(target_os = "linux")]
        if wide.align() >= HUGE_PAGE {
            // SAFETY: the range is the block, and this advice does not change its contents.
            unsafe { libc::madvise(start.as_ptr().cast(), wide.size(), libc::MADV_HUGEPAGE) };
        }
        Ok(NonNull::slice_from_raw_parts(start, layout.size()))
    }

    unsafe fn deallocate(&self, start: NonNull<u8>, layout: Layout) {
        // SAFETY: `allocate` took the block with this layout.
        unsafe { Global.deallocate(start, widened(layout)) }
    }
}

#[test]
fn only_large_blocks_start_on_a_huge_page() {
    let small = Layout::new::<[u8; 1000]>();
    assert_eq!(widened(small), small);
    let mut large = Vec::new_in(HugePages);
    large.resize(3 * HUGE_PAGE / 2, 7_u8);
    assert!(!cfg!(target_os = "linux") || large.as_ptr().addr().is_multiple_of(HUGE_PAGE));
    assert_eq!(large.clone(), large);
}
